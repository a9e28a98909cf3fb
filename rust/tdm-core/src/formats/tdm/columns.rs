//! The compact form of a scatter's instances: eight columns of scaled integers.

const SCALES: [f64; 8] = [1.0, 100.0, 100.0, 100.0, 10.0, 10.0, 10.0, 1000.0];

/// The instances that `cells` stand for, if they make whole columns.
pub fn to_rows(cells: &[i32]) -> Option<Vec<[f64; 8]>> {
    let count = cells.len() / 8;
    let row = |index: usize| std::array::from_fn(|column| f64::from(cells[column * count + index]) / SCALES[column]);
    cells.len().is_multiple_of(8).then(|| (0..count).map(row).collect())
}
