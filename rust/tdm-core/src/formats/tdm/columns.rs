//! The compact form of a scatter's instances: eight columns of scaled integers.

use super::Value;

const SCALES: [f64; 8] = [1.0, 100.0, 100.0, 100.0, 10.0, 10.0, 10.0, 1000.0];

/// The instances that `cells` stand for, if they make whole columns.
pub fn to_rows(cells: &[i32]) -> Option<Vec<[f64; 8]>> {
    let count = cells.len() / 8;
    let row = |index: usize| std::array::from_fn(|column| f64::from(cells[column * count + index]) / SCALES[column]);
    cells.len().is_multiple_of(8).then(|| (0..count).map(row).collect())
}

/// The columns of `rows`, if each number is a float that they give back bit for bit.
pub fn from_rows(rows: &[Value]) -> Option<Vec<Value>> {
    let cell = |row: &Value, column: usize| {
        let &Value::Float(number) = row.items().get(column).filter(|_| row.items().len() == 8)? else { return None };
        let cell = (number * SCALES[column]).round() as i32;
        ((f64::from(cell) / SCALES[column]).to_bits() == number.to_bits()).then_some(Value::Int(cell.into()))
    };
    (0..8).flat_map(|column| rows.iter().map(move |row| cell(row, column))).collect()
}
