//! Units, so that an angle cannot be passed as a frequency or a length.

/// An angle at the eye.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Degrees(pub f64);

/// A length in the picture's own pixels.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Pixels(pub f64);

/// A spatial frequency.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct CyclesPerDegree(pub f64);

/// Picture pixels per degree, at the point of the picture nearest the eye.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct PixelsPerDegree(pub f64);

impl Degrees {
    pub fn at(self, ppd: PixelsPerDegree) -> Pixels {
        Pixels(self.0 * ppd.0)
    }
}

/// The size of a picture or of a pyramid level, in its own pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl Size {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    #[inline]
    pub fn area(self) -> usize {
        self.width * self.height
    }

    /// How many cells of this width and height cover it.
    #[inline]
    pub fn divided(self, [width, height]: [usize; 2]) -> Self {
        Self::new(self.width.div_ceil(width), self.height.div_ceil(height))
    }

    /// Sizes round up, so a pixel of `level` always covers exactly 2^level pixels of the picture
    /// and nothing shifts at odd sizes.
    #[inline]
    pub fn at_level(self, level: usize) -> Self {
        Self::new(self.width.div_ceil(1 << level), self.height.div_ceil(1 << level))
    }
}

/// The pixels `left..right` by `top..bottom`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Rect {
    #[inline]
    pub fn of(size: Size) -> Self {
        Self { left: 0, top: 0, right: size.width, bottom: size.height }
    }

    #[inline]
    pub fn size(self) -> Size {
        Size::new(self.right - self.left, self.bottom - self.top)
    }

    pub fn centre(self) -> [f64; 2] {
        [(self.left + self.right) as f64 / 2.0, (self.top + self.bottom) as f64 / 2.0]
    }

    pub fn contains(self, [x, y]: [f64; 2]) -> bool {
        (self.left as f64..self.right as f64).contains(&x)
            && (self.top as f64..self.bottom as f64).contains(&y)
    }

    /// The columns and the rows that lie between the two; negative where they have some in common.
    #[inline]
    pub fn gaps(self, other: Self) -> [f64; 2] {
        [
            self.left.max(other.left) as f64 - self.right.min(other.right) as f64,
            self.top.max(other.top) as f64 - self.bottom.min(other.bottom) as f64,
        ]
    }

    /// The part of row `y` in which `new` differs from `old`. A pixel is `per_pixel` of their bytes.
    pub fn of_difference(old: &[u8], new: &[u8], per_pixel: usize, y: usize) -> Self {
        const RUN: usize = 64;
        if !differ(old, new) {
            return Self::default();
        }
        let runs = || old.chunks(RUN).zip(new.chunks(RUN));
        let first = RUN * runs().position(|(old, new)| differ(old, new)).unwrap_or_default();
        let last = RUN * runs().rposition(|(old, new)| differ(old, new)).unwrap_or_default();
        let differs = |&at: &usize| old[at] != new[at];
        let first = (first..new.len()).find(differs).unwrap_or(first);
        let last = (last..new.len().min(last + RUN)).rfind(differs).unwrap_or(last);
        Self { left: first / per_pixel, top: y, right: last / per_pixel + 1, bottom: y + 1 }
    }

    /// The smallest that holds both. [`Rect::default`] is nothing, and so adds nothing.
    #[inline]
    pub fn joined(self, other: Self) -> Self {
        if self == Self::default() || other == Self::default() {
            return if self == Self::default() { other } else { self };
        }
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self {
            left,
            top,
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.left.max(other.left) < self.right.min(other.right)
            && self.top.max(other.top) < self.bottom.min(other.bottom)
    }

    /// Empty if they do not overlap.
    #[inline]
    pub fn cut_to(self, other: Self) -> Self {
        if !self.overlaps(other) {
            return Self::default();
        }
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The same pixels, counted from `origin`, which must not lie right of them or below them.
    pub fn relative_to(self, [left, top]: [usize; 2]) -> Self {
        Self {
            left: self.left - left,
            top: self.top - top,
            right: self.right - left,
            bottom: self.bottom - top,
        }
    }

    /// Grown to whole blocks, and cut to `within`.
    #[inline]
    pub fn in_blocks(self, block: Size, within: Size) -> Self {
        Self {
            left: self.left / block.width * block.width,
            top: self.top / block.height * block.height,
            right: self.right.next_multiple_of(block.width).min(within.width),
            bottom: self.bottom.next_multiple_of(block.height).min(within.height),
        }
    }

    /// The pixels of the level before that this rectangle covers.
    #[inline]
    pub fn doubled(self) -> Self {
        self.enlarged(1)
    }

    /// The pixels that it covers at a level that is finer by `levels`.
    #[inline]
    pub fn enlarged(self, levels: usize) -> Self {
        let Self { left, top, right, bottom } = self;
        Self {
            left: left << levels,
            top: top << levels,
            right: right << levels,
            bottom: bottom << levels,
        }
    }

    /// The pixels of `level` that cover this rectangle of the picture.
    #[inline]
    pub fn at_level(self, level: usize) -> Self {
        Self {
            left: self.left >> level,
            top: self.top >> level,
            right: self.right.div_ceil(1 << level),
            bottom: self.bottom.div_ceil(1 << level),
        }
    }

    /// Grown by `margin` on each side and cut to `within`. An empty rectangle stays empty.
    #[inline]
    pub fn grown(self, margin: usize, within: Size) -> Self {
        if self.size().area() == 0 {
            return Self::default();
        }
        Self {
            left: self.left.saturating_sub(margin),
            top: self.top.saturating_sub(margin),
            right: (self.right + margin).min(within.width),
            bottom: (self.bottom + margin).min(within.height),
        }
    }
}

/// Of two runs of one length.
pub fn differ(first: &[u8], second: &[u8]) -> bool {
    if !cfg!(target_family = "wasm") {
        return first != second;
    }
    // Wasm compares slices a byte at a time. Without an early exit, a batch is compared in vectors.
    let bits = |(first, second): (&[u8], &[u8])| {
        first.iter().zip(second).fold(0, |bits, (a, b)| bits | (a ^ b))
    };
    first.chunks(512).zip(second.chunks(512)).any(|batches| bits(batches) != 0)
}
