//! Which numbers are the greatest. Bounds that overlap prove no order, and no tie either.

use std::cmp::Ordering;

use oddsmith::cost::BRIEF;
use oddsmith::{Number, Options, Precision, Result, unless_too_large};

/// The places of the least or the greatest of some numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Extreme {
    /// These, which tie if there are several.
    Proven(Vec<usize>),
    /// One or more of these. Their bounds overlap, and fractions would take long.
    Among(Vec<usize>),
}

/// How one end of a number's bounds compares with one end of another's: 0 is the lower and 1 the
/// upper. An unknown number could be any.
fn compare_ends((a, a_end): (&Number, usize), (b, b_end): (&Number, usize)) -> Ordering {
    let unbounded = |number: &Number, end: usize| match number {
        Number::Unknown => [f64::NEG_INFINITY, f64::INFINITY][end],
        _ => number.to_f64(),
    };
    match (a.bounds(), b.bounds()) {
        (Some(a), Some(b)) => <[_; 2]>::from(a)[a_end].cmp(<[_; 2]>::from(b)[b_end]),
        (Some(_), None) => 0f64.total_cmp(&unbounded(b, b_end)),
        (None, Some(_)) => unbounded(a, a_end).total_cmp(&0.0),
        (None, None) => unbounded(a, a_end).total_cmp(&unbounded(b, b_end)),
    }
}

/// The places of the numbers that the bounds do not rule out as the greatest.
fn contenders(numbers: &[Number]) -> Vec<usize> {
    let Some(surest) = numbers.iter().max_by(|a, b| compare_ends((a, 0), (b, 0))) else {
        return Vec::new();
    };
    (0..numbers.len())
        .filter(|&place| compare_ends((&numbers[place], 1), (surest, 0)).is_ge())
        .collect()
}

/// The greatest of `numbers`. Where bounds do not tell, `again` is asked for the number at a place
/// exactly.
pub fn greatest(
    numbers: &[Number],
    options: &Options,
    again: impl Fn(usize, &Options) -> Result<Number>,
) -> Result<Extreme> {
    let is_open = |number: &Number| matches!(number, Number::Bounds(..) | Number::Unknown);
    let places = contenders(numbers);
    if places.len() == 1 || !places.iter().any(|&place| is_open(&numbers[place])) {
        return Ok(Extreme::Proven(places));
    }
    let options = options.with(Precision::Exact).budget(4.0 * BRIEF);
    let exactly = |&place: &usize| {
        if is_open(&numbers[place]) {
            again(place, &options)
        } else {
            Ok(numbers[place].clone())
        }
    };
    Ok(
        match unless_too_large(places.iter().map(exactly).collect::<Result<Vec<_>>>())? {
            Some(exact) if !exact.iter().any(is_open) => Extreme::Proven(
                contenders(&exact)
                    .into_iter()
                    .map(|winner| places[winner])
                    .collect(),
            ),
            _ => Extreme::Among(places),
        },
    )
}

/// The same for the least.
pub fn least(
    numbers: &[Number],
    options: &Options,
    again: impl Fn(usize, &Options) -> Result<Number>,
) -> Result<Extreme> {
    greatest(
        &Vec::from_iter(numbers.iter().map(|number| -number)),
        options,
        |place, options| Ok(-&again(place, options)?),
    )
}

/// The places of `numbers`, from the greatest down.
pub fn descending(numbers: &[Number]) -> Vec<usize> {
    // Doubles are quick, and rounding never reverses an order.
    let sizes = Vec::from_iter(numbers.iter().map(Number::to_f64));
    let mut places = Vec::from_iter(0..numbers.len());
    places.sort_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
    let is_blurred = |size: f64| !size.is_normal();
    for alike in places.chunk_by_mut(|&a, &b| sizes[a] == sizes[b]) {
        if is_blurred(sizes[alike[0]])
            || alike.iter().all(|&place| numbers[place].exact().is_some())
        {
            alike.sort_by(|&a, &b| compare_ends((&numbers[b], 0), (&numbers[a], 0)));
        }
    }
    places
}

/// Whether the bounds prove that each of some numbers is at least the next.
pub fn is_proven<'a>(descending: impl Iterator<Item = &'a Number> + Clone) -> bool {
    descending
        .clone()
        .zip(descending.skip(1))
        .all(|(first, next)| compare_ends((first, 0), (next, 1)).is_ge())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_number_is_neither_first_nor_last() {
        let numbers = [Number::ZERO, Number::Unknown, Number::ONE];
        let again = |place: usize, _: &Options| Ok(numbers[place].clone());
        let options = Options::default();
        let greatest = greatest(&numbers, &options, again).unwrap();
        let least = least(&numbers, &options, again).unwrap();
        assert_eq!(greatest, Extreme::Among(vec![1, 2]));
        assert_eq!(least, Extreme::Among(vec![0, 1]));
        assert!(!is_proven([&Number::Unknown, &Number::ONE].into_iter()));
        assert!(!is_proven([&Number::ONE, &Number::Unknown].into_iter()));
    }
}
