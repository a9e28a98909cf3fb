//! One module for each task.

pub mod bench;
pub mod demo;
pub mod lint;
pub mod test;

fn heading(title: &str) {
    println!("\n== {title}");
}
