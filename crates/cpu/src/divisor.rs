//! Dividing many numbers by one, which a multiplication does several times faster.

#[derive(Clone, Copy)]
pub struct Divisor {
    inverse: u64,
}

const SHIFT: u32 = 40;

impl Divisor {
    pub fn new(divisor: usize) -> Self {
        // Exact, and far quicker than a 64-bit division on older processors.
        Self { inverse: ((1_u64 << SHIFT) as f64 / divisor as f64) as u64 + 1 }
    }

    /// Rounds down. The number times the divisor must be under 2^40, and the quotient under 2^24.
    #[inline]
    pub fn quotient(self, number: usize) -> usize {
        ((number as u64 * self.inverse) >> SHIFT) as usize
    }
}
