use dep::{sorted_words, total, Shape, Square};

fn shape(n: u64) -> Box<dyn Shape> {
    if n % 20 == 0 {
        Box::new(Square::<2>(n))
    } else {
        Box::new(Square::<3>(n))
    }
}

fn main() {
    let shapes: Vec<_> = (0..5000).map(shape).collect();
    let areas: Vec<u64> = shapes.iter().map(|each| each.area()).collect();
    let small: Vec<u32> = (0..700).collect();
    let text: String = small.iter().map(|n| format!("{} ", n * 37 % 101)).collect();
    println!("{} {} {}", total(&areas), total(&small), sorted_words(&text).len());
}
