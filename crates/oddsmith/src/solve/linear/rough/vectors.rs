//! Arithmetic on whole vectors of doubles.

/// Puts each of `values` where `order` says.
pub(super) fn scattered<T: Copy + Default>(
    order: &[u32],
    values: impl IntoIterator<Item = T>,
) -> Vec<T> {
    let mut result = vec![T::default(); order.len()];
    order
        .iter()
        .zip(values)
        .for_each(|(&index, value)| result[index as usize] = value);
    result
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (a_chunks, a_rest) = a.as_chunks::<8>();
    let (b_chunks, b_rest) = b.as_chunks::<8>();
    let pairs = a_chunks.iter().zip(b_chunks);
    let lanes = pairs.fold([0.0; 8], |sums, (a, b)| {
        std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane])
    });
    lanes.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// `target += factor · source`.
pub(super) fn add(target: &mut [f64], factor: f64, source: &[f64]) {
    target
        .iter_mut()
        .zip(source)
        .for_each(|(target, source)| *target += factor * source);
}
