//! Gaussian filter kernels with an exact variance.

/// The most taps a kernel has.
pub const MAX_TAPS: usize = 14;

/// The most that a blur has on each side of its middle.
pub const MOST_BLUR_RADIUS: usize = 5;

/// Symmetric taps that sum to one, applied along both axes. An odd count blurs in place; an even
/// count is centred between two pixels and halves the picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Kernel {
    pub taps: Vec<f32>,
}

impl Kernel {
    /// `variance` is in square pixels.
    pub fn blur(variance: f64) -> Self {
        let radius = ((3.0 * variance.sqrt()).round() as usize).clamp(1, MOST_BLUR_RADIUS);
        Self::fitted(2 * radius + 1, variance)
    }

    /// `variance` is in square pixels of the finer level. A plain mean of two, 0.25, is the least.
    pub fn reduce(variance: f64) -> Self {
        let half = (3.0 * variance.max(0.0).sqrt()).ceil().max(1.0) as usize;
        Self::fitted((2 * half).min(MAX_TAPS), variance)
    }

    /// Sampling and cutting a Gaussian changes its variance, so search for the one that ends right.
    fn fitted(count: usize, variance: f64) -> Self {
        let offsets = || (0..count).map(|tap| tap as f64 - (count - 1) as f64 / 2.0);
        let sampled = |width: f64| {
            let curve: Vec<f64> = offsets().map(|x| (-x * x / (2.0 * width)).exp()).collect();
            let sum: f64 = curve.iter().sum();
            curve.into_iter().map(move |tap| tap / sum)
        };
        let (mut narrow, mut wide) = (0.01, 4.0 * variance.max(1.0));
        for _ in 0..32 {
            let width = (narrow + wide) / 2.0;
            let reached: f64 = sampled(width).zip(offsets()).map(|(tap, x)| tap * x * x).sum();
            *(if reached < variance { &mut narrow } else { &mut wide }) = width;
        }
        Self { taps: sampled(narrow).map(|tap| tap as f32).collect() }
    }

    /// How many source pixels apart the results are.
    pub fn stride(&self) -> usize {
        2 - self.taps.len() % 2
    }

    /// Result `x` starts at source pixel `x * stride - lead`.
    #[inline]
    pub fn lead(&self) -> usize {
        (self.taps.len() - 1) / 2
    }
}
