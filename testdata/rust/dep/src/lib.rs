pub trait Shape {
    fn area(&self) -> u64;
}

pub struct Square<const SCALE: u64>(pub u64);

impl<const SCALE: u64> Shape for Square<SCALE> {
    fn area(&self) -> u64 {
        (0..self.0 % 9).filter(|n| n % SCALE == 0).sum()
    }
}

// Its instances for u32 and u64 have one control-flow graph.
#[inline(never)]
pub fn total<T: Into<u64> + Copy>(items: &[T]) -> u64 {
    let mut sum = 0;
    for item in items {
        if (*item).into() % 7 == 0 {
            sum += std::hint::black_box(1);
        }
    }
    sum
}

pub fn sorted_words(text: &str) -> Vec<String> {
    let mut words: Vec<_> = text.split(' ').map(str::to_owned).collect();
    words.sort_unstable();
    words
}
