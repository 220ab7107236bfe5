//! The linear recurrence that a chain's counts obey, and what it gives without stepping: a far
//! term, and sums of products over all time.

use dashu_int::ops::{BitTest, EstimatedLog2, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

use crate::number::{Prime, Remainders, denominator_of};
use crate::options::Meter;
use crate::{Fraction, Method, Options, Result, cost, parallel};

/// `a[t] = Σ coefficients[j] · a[t - 1 - j]`, for every `t` from the order on.
pub(crate) struct Recurrence {
    coefficients: Vec<IBig>,
}

impl Recurrence {
    /// The shortest recurrence that all `sequences` obey. Each has more than 2n terms of a sequence
    /// `u · Wᵗ · v`, all with one n × n integer matrix W.
    ///
    /// The candidate comes from Berlekamp–Massey modulo primes. What it leaves unexplained obeys
    /// W's own recurrence, of order n; so when n terms in a row check exactly, all do.
    pub fn find(sequences: &[&[UBig]], options: &Options) -> Result<Self> {
        let length = sequences[0].len();
        let mut rng = fastrand::Rng::with_seed(0);
        let mut known = Remainders::new(0);
        let mut candidate = None;
        for prime in Prime::descending() {
            options.report("finding a recurrence", 0.0)?;
            let mut mixed = vec![0; length];
            for sequence in sequences {
                let factor = rng.u64(1..prime.value);
                for (sum, term) in mixed.iter_mut().zip(*sequence) {
                    *sum = prime.add(*sum, prime.mul(factor, prime.natural(term)));
                }
            }
            let residues = berlekamp_massey(prime, &mixed);
            // An unlucky prime can only make the order too low.
            if residues.len() > known.values.len() {
                known = Remainders::new(residues.len());
            }
            if residues.len() == known.values.len() {
                known.refine(prime, &residues);
            }
            let recurrence = Self {
                coefficients: known.signed(),
            };
            let is_stable = candidate.as_ref() == Some(&recurrence.coefficients);
            if is_stable && sequences.iter().all(|terms| recurrence.explains(terms)) {
                options.log(Method::Recurrence);
                return Ok(recurrence);
            }
            candidate = Some(recurrence.coefficients);
        }
        unreachable!("the primes do not run out")
    }

    pub fn order(&self) -> usize {
        self.coefficients.len()
    }

    fn explains(&self, terms: &[UBig]) -> bool {
        terms
            .windows(self.order() + 1)
            .take(terms.len() / 2)
            .all(|window| {
                let earlier = window.iter().rev().skip(1);
                self.coefficients
                    .iter()
                    .zip(earlier)
                    .map(|(c, a)| c * a)
                    .sum::<IBig>()
                    == *window[self.order()].as_ibig()
            })
    }

    /// The term at `index` of the sequence that starts with `terms` (Fiduccia's method).
    ///
    /// If `x^h = Σ rᵢ xⁱ` modulo the characteristic polynomial, then `a[2h] = Σ rᵢ rⱼ a[i + j]`,
    /// which spares the last and largest squaring.
    pub fn term(&self, terms: &[UBig], index: usize, options: &Options) -> Result<UBig> {
        let half = index / 2;
        let mut power = vec![IBig::ONE];
        for bit in (0..half.bit_len()).rev() {
            options.report("jumping ahead", 0.25 / (1u64 << bit) as f64)?;
            power = square(&power);
            if half.bit(bit) {
                power.insert(0, IBig::ZERO);
            }
            self.reduce(&mut power);
        }
        let terms = &terms[index % 2..];
        let words = longest(&power) as f64 / 64.0;
        // The sum is symmetric in i and j, so each pair is taken once.
        let parts = parallel::map((power.len() as f64).powi(2) * words, 0..power.len(), |i| {
            let later = power[i + 1..]
                .iter()
                .zip(&terms[2 * i + 1..])
                .map(|(r, a)| r * a)
                .sum::<IBig>();
            ((later << 1) + &power[i] * &terms[2 * i]) * &power[i]
        });
        Ok(parts.into_iter().sum::<IBig>().unsigned_abs())
    }

    /// Reduces a polynomial, lowest power first, modulo the characteristic one.
    fn reduce(&self, polynomial: &mut Vec<IBig>) {
        let order = self.order();
        if polynomial.len() <= order {
            return;
        }
        // Long division: the quotient's terms come one by one, but the remainder's are independent.
        let mut quotient = polynomial.split_off(order);
        let passed_down = |quotient: &[IBig], skipped: usize| {
            quotient
                .iter()
                .zip(&self.coefficients[skipped..])
                .map(|(q, c)| q * c)
                .sum::<IBig>()
        };
        for power in (0..quotient.len()).rev() {
            let passed = passed_down(&quotient[power + 1..], 0);
            quotient[power] += passed;
        }
        let work = order as f64 * quotient.len() as f64 * longest(&quotient) as f64 / 64.0;
        parallel::map(
            work,
            polynomial.iter_mut().rev().enumerate(),
            |(skipped, term)| {
                *term += passed_down(&quotient, skipped);
            },
        );
    }

    /// The bits of modulus that [`Self::product_sums`] needs.
    ///
    /// Products of two sequences obey the recurrence whose roots are the products μᵢμⱼ, i ≤ j, of
    /// these roots. So a sum's denominator divides Π(D² − μᵢμⱼ), each factor below 2D², times D²
    /// for each root that is zero.
    fn modulus_bits(&self, base: &UBig, size_bits: usize) -> f64 {
        let roots = self
            .coefficients
            .iter()
            .rposition(|c| !c.is_zero())
            .map_or(0, |last| last + 1);
        let factors = roots as u64 * (roots as u64 + 1) / 2 + (self.order() - roots) as u64;
        2.0 * (factors as f64 * (2.0 * f64::from(base.log2_bounds().1) + 1.0)
            + size_bits as f64
            + 32.0)
    }

    /// The work of [`Self::product_sums`].
    pub fn summing_work(&self, base: &UBig) -> f64 {
        cost::step::product_sums(
            self.order() as f64,
            self.modulus_bits(base, 0) / Prime::BITS,
        )
    }

    /// For each pair (a, b) of `sequences`, `Σ a[t] · b[t] / base^2t` over all t. The sequences
    /// obey this recurrence, whose roots are smaller than `base`, and each sum is below
    /// `2^size_bits`.
    pub fn product_sums(
        &self,
        sequences: &[Vec<IBig>],
        pairs: &[(usize, usize)],
        (base, size_bits): (&UBig, usize),
        options: &Options,
    ) -> Result<Vec<Fraction>> {
        let bits = self.modulus_bits(base, size_bits);
        let mut known = Remainders::new(pairs.len());
        let mut primes = Prime::descending();
        let mut meter = Meter::new(options, "summing");
        let work = self.summing_work(base) * Prime::BITS / self.modulus_bits(base, 0);
        while (known.modulus.bit_len() as f64) < bits {
            let batch = ((bits - known.modulus.bit_len() as f64) / Prime::BITS)
                .ceil()
                .min(64.0);
            let sums = parallel::map(
                work * batch,
                primes.by_ref().take(batch as usize),
                |prime| {
                    Some((
                        prime,
                        self.product_sums_modulo(prime, sequences, pairs, base)?,
                    ))
                },
            );
            sums.into_iter()
                .flatten()
                .for_each(|(prime, residues)| known.refine(prime, &residues));
            meter.spend(work * batch, known.modulus.bit_len() as f64 / bits)?;
        }
        Ok(parallel::map(
            cost::step::recovering(bits),
            &known.values,
            |residue| {
                let denominator =
                    denominator_of(residue, &known.modulus).expect("the modulus is past the bound");
                Fraction::new(residue * &denominator % &known.modulus, denominator)
            },
        ))
    }

    /// Åström's recursion on the generating functions B/A. The Schur–Cohn reductions of A are
    /// orthogonal, so with each B written in them, a sum of products is a weighted dot product.
    /// `None` if the prime divides a pivot.
    fn product_sums_modulo(
        &self,
        prime: Prime,
        sequences: &[Vec<IBig>],
        pairs: &[(usize, usize)],
        base: &UBig,
    ) -> Option<Vec<u64>> {
        let order = self.order();
        let one = prime.word(1);
        let shrink = prime.invert(prime.natural(base))?;
        let powers: Vec<u64> = std::iter::successors(Some(one), |&x| Some(prime.mul(x, shrink)))
            .take(order + 1)
            .collect();
        let scaled = |values: &[IBig], powers: &[u64]| -> Vec<u64> {
            values
                .iter()
                .zip(powers)
                .map(|(value, &power)| prime.mul(prime.integer(value), power))
                .collect()
        };
        let mut a = vec![one];
        a.extend(
            scaled(&self.coefficients, &powers[1..])
                .into_iter()
                .map(|c| prime.sub(0, c)),
        );
        let numerator = |sequence: &Vec<IBig>| -> Vec<u64> {
            let terms = scaled(&sequence[..order], &powers);
            (0..order)
                .map(|k| prime.dot(a.iter().copied().zip(terms[..=k].iter().rev().copied())))
                .chain([0])
                .collect()
        };
        let mut numerators: Vec<Vec<u64>> = sequences.iter().map(numerator).collect();
        let mut sums = vec![0; pairs.len()];
        while let Some(&lead) = a.first() {
            let inverse = prime.invert(lead)?;
            let last = a.len() - 1;
            for (sum, &(b, c)) in sums.iter_mut().zip(pairs) {
                *sum = prime.add(
                    *sum,
                    prime.mul(prime.mul(numerators[b][last], numerators[c][last]), inverse),
                );
            }
            let reversed: Vec<u64> = a.iter().rev().copied().collect();
            for polynomial in numerators.iter_mut().chain([&mut a]) {
                let factor = prime.mul(polynomial.pop()?, inverse);
                polynomial
                    .iter_mut()
                    .zip(&reversed)
                    .for_each(|(x, &r)| *x = prime.sub(*x, prime.mul(factor, r)));
            }
        }
        Some(sums)
    }
}

/// The coefficients of the shortest recurrence of `terms` modulo `prime`.
fn berlekamp_massey(prime: Prime, terms: &[u64]) -> Vec<u64> {
    let one = prime.word(1);
    let mut current = vec![one];
    let mut previous = vec![one];
    let mut previous_inverse = one;
    let mut shift = 1;
    for index in 0..terms.len() {
        let miss = prime.dot(
            current
                .iter()
                .copied()
                .zip(terms[..=index].iter().rev().copied()),
        );
        if let Some(inverse) = prime.invert(miss) {
            let grows = 2 * (current.len() - 1) <= index;
            let before = grows.then(|| current.clone());
            let factor = prime.mul(miss, previous_inverse);
            current.resize(current.len().max(previous.len() + shift), 0);
            current[shift..]
                .iter_mut()
                .zip(&previous)
                .for_each(|(c, &p)| *c = prime.sub(*c, prime.mul(factor, p)));
            if let Some(before) = before {
                previous = before;
                previous_inverse = inverse;
                shift = 0;
            }
        }
        shift += 1;
    }
    current[1..].iter().map(|&c| prime.sub(0, c)).collect()
}

fn longest(values: &[IBig]) -> usize {
    values
        .iter()
        .map(|value| value.unsigned_abs().bit_len())
        .max()
        .unwrap_or(0)
}

/// The square of a polynomial, through one large integer (Kronecker substitution).
fn square(polynomial: &[IBig]) -> Vec<IBig> {
    if polynomial.is_empty() {
        return Vec::new();
    }
    let width = (2 * longest(polynomial) + polynomial.len().bit_len() + 1).next_multiple_of(64);
    let [positive, negative] = [Sign::Positive, Sign::Negative].map(|sign| {
        let part = |c: &IBig| {
            if c.sign() == sign {
                c.unsigned_abs()
            } else {
                UBig::ZERO
            }
        };
        UBig::from_chunks(
            polynomial.iter().map(part).collect::<Vec<_>>().iter(),
            width,
        )
    });
    // Half a chunk added to each term makes them all positive, so that none borrows from the next.
    let half = UBig::ONE << (width - 1);
    let terms = 2 * polynomial.len() - 1;
    let packed = (IBig::from(positive) - negative).sqr()
        + UBig::from_chunks(std::iter::repeat_n(&half, terms), width);
    packed
        .to_chunks(width)
        .into_iter()
        .map(|chunk| IBig::from(chunk) - &half)
        .collect()
}
