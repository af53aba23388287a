//! Pyramid levels for lookups whose place and level differ from pixel to pixel.

use askance_model::frame::Snapshot;
use askance_model::units::Size;
use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use crate::eye::Places;
use crate::lanes::{
    Bounded, Floats, LANES, Words, exp2_whole, gather, mix, mix4, splat, transposed, whole,
};

/// Four values from 0 to 1, in 16 bits each. Two neighbours then come in one load.
pub type Texel = [u16; 4];

pub struct Stack {
    first: usize,
    /// For each level, `[last column, last row, first texel, stride]`. The last two are whole numbers kept
    /// in a float's bits, so that one gather fetches all four.
    layout: Vec<[f32; 4]>,
    sizes: Vec<Size>,
    /// Rows are padded to whole vectors, and one more texel ends the last level.
    texels: Vec<Texel>,
}

impl Stack {
    /// Levels `first` to `last` of a picture.
    pub fn new(picture: Size, first: usize, last: usize) -> Self {
        let sizes: Vec<_> = (first..=last).map(|level| picture.at_level(level)).collect();
        let mut count = 0;
        let place = |size: &Size| {
            let (start, stride) = (count, size.width.next_multiple_of(LANES));
            count += stride * size.height;
            let [start, stride] = [start, stride].map(|value| f32::from_bits(value as u32));
            [(size.width - 1) as f32, (size.height - 1) as f32, start, stride]
        };
        let layout = sizes.iter().map(place).collect();
        Self { first, layout, sizes, texels: vec![[0; 4]; count + 1] }
    }

    /// A level's padded rows, and its size.
    pub fn level_mut(&mut self, level: usize) -> (&mut [Texel], Size) {
        let size = self.sizes[level - self.first];
        let [.., start, stride] =
            self.layout[level - self.first].map(|bits| bits.to_bits() as usize);
        (&mut self.texels[start..][..stride * size.height], size)
    }

    /// `meaning` undoes whatever brought a texel's values into 0 to 1.
    pub fn snapshot(
        &self,
        stage: &'static str,
        level: usize,
        meaning: fn([f64; 4]) -> [f64; 4],
    ) -> Snapshot {
        let Size { width, height } = self.sizes[level - self.first];
        let [.., start, stride] =
            self.layout[level - self.first].map(|bits| bits.to_bits() as usize);
        let texels = (0..height).flat_map(|y| &self.texels[start + y * stride..][..width]);
        let values =
            texels.flat_map(|texel| meaning(texel.map(|value| f64::from(value) / 65535.0)));
        Snapshot { stage, level, values: values.collect() }
    }

    /// Each lane's texel and the next, as two words each.
    #[inline(always)]
    fn pairs<S: Simd>(&self, indices: Words<S>) -> [Words<S>; 4] {
        let (simd, indices) = (indices.simd, indices.to_array());
        let mut pairs = [f32x4::splat(simd, 0.0); LANES];
        for lane in 0..LANES {
            let pair = &self.texels[indices[lane] as usize..][..2];
            pairs[lane] = f32x4::load_array(simd, bytemuck::cast([pair[0], pair[1]]));
        }
        let words = transposed(pairs);
        [words[0].to_bits(), words[1].to_bits(), words[2].to_bits(), words[3].to_bits()]
    }

    #[inline(always)]
    fn along_row<S: Simd>(&self, indices: Words<S>, share: Floats<S>) -> [Floats<S>; 4] {
        let words = self.pairs(indices);
        mix4(unpacked(words[0], words[1]), unpacked(words[2], words[3]), share)
    }

    /// The texel at whole coordinates of a whole `level`, repeating the edges.
    #[inline(always)]
    pub fn texel<S: Simd>(&self, level: Floats<S>, pixel: Places<S>) -> [Floats<S>; 4] {
        self.texel_in(self.layout_of(level), pixel)
    }

    /// The same at the first level.
    #[inline(always)]
    pub fn first_texel<S: Simd>(&self, pixel: Places<S>) -> [Floats<S>; 4] {
        self.texel_in(self.level_layout(pixel[0].simd, 0), pixel)
    }

    #[inline(always)]
    fn texel_in<S: Simd>(&self, layout: [Floats<S>; 4], pixel: Places<S>) -> [Floats<S>; 4] {
        let [last_x, last_y, start, stride] = layout;
        let (x, y) = (
            whole(pixel[0].at_least(0.0).at_most(last_x)),
            whole(pixel[1].at_least(0.0).at_most(last_y)),
        );
        let (indices, mut texels) =
            ((start.to_bits() + y * stride.to_bits() + x).to_array(), [[0; 4]; LANES]);
        for lane in 0..LANES {
            texels[lane] = self.texels[indices[lane] as usize];
        }
        let [first, second]: [[u32; LANES]; 2] = bytemuck::cast(texels);
        let (low, high) =
            Words::load_array(x.simd, first).deinterleave(Words::load_array(x.simd, second));
        scaled(unpacked(low, high))
    }

    #[inline(always)]
    fn layout_of<S: Simd>(&self, level: Floats<S>) -> [Floats<S>; 4] {
        if level.simd_eq(level[0]).all_true() {
            return self.level_layout(level.simd, level[0] as usize - self.first);
        }
        gather(&self.layout, whole(level - self.first as f32))
    }

    #[inline(always)]
    fn level_layout<S: Simd>(&self, simd: S, index: usize) -> [Floats<S>; 4] {
        let layout = self.layout[index];
        [
            splat(simd, layout[0]),
            splat(simd, layout[1]),
            splat(simd, layout[2]),
            splat(simd, layout[3]),
        ]
    }

    /// `place` is in pixels of the picture, and `level` whole.
    #[inline(always)]
    pub fn bilinear<S: Simd>(&self, level: Floats<S>, place: Places<S>) -> [Floats<S>; 4] {
        let ([last_x, last_y, start, stride], scale) = (self.layout_of(level), exp2_whole(-level));
        let x = place[0].mul_add(scale, -0.5).at_least(0.0).at_most(last_x);
        let y = place[1].mul_add(scale, -0.5).at_least(0.0).at_most(last_y);
        let (column, across) = (start.to_bits() + whole(x), x - x.floor());
        let upper = self.along_row(column + whole(y) * stride.to_bits(), across);
        let lower =
            self.along_row(column + whole((y + 1.0).at_most(last_y)) * stride.to_bits(), across);
        scaled(mix4(upper, lower, y - y.floor()))
    }

    #[inline(always)]
    pub fn trilinear<S: Simd>(&self, level: Floats<S>, place: Places<S>) -> [Floats<S>; 4] {
        let last = (self.first + self.sizes.len() - 1) as f32;
        let level = level.at_least(self.first as f32).at_most(last);
        let mut value = self.bilinear(level.floor(), place);
        if level.simd_gt(level.floor()).any_true() {
            let coarser = self.bilinear(level.ceil(), place);
            for channel in 0..4 {
                value[channel] = mix(value[channel], coarser[channel], level - level.floor());
            }
        }
        value
    }
}

#[inline(always)]
fn unpacked<S: Simd>(low: Words<S>, high: Words<S>) -> [Floats<S>; 4] {
    let halves = [low & 0xffff, low >> 16, high & 0xffff, high >> 16];
    let mut values = [splat(low.simd, 0.0); 4];
    for channel in 0..4 {
        values[channel] = halves[channel].cast_signed().to_float();
    }
    values
}

#[inline(always)]
fn scaled<S: Simd>(mut values: [Floats<S>; 4]) -> [Floats<S>; 4] {
    for value in &mut values {
        *value *= 1.0 / 65535.0;
    }
    values
}

/// Writes a vector of texels to the start of `texels`.
#[inline(always)]
pub fn pack<S: Simd>(values: [Floats<S>; 4], texels: &mut [Texel]) {
    let mut halves = [whole(values[0]); 4];
    for channel in 0..4 {
        halves[channel] = whole(values[channel].at_least(0.0).at_most(1.0).mul_add(65535.0, 0.5));
    }
    let (low, high) = (halves[0] | halves[1] << 16).interleave(halves[2] | halves[3] << 16);
    texels[..LANES].copy_from_slice(bytemuck::cast_slice(&[low.to_array(), high.to_array()]));
}
