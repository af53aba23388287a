//! Whether an outline is that of letters, and of how many.

use askance_model::marks::*;
use askance_model::plan::MarksPlan;

use super::outline::Outline;
use super::sides::Sides;

/// The letters within one outline.
pub struct Letters {
    /// Across and down.
    pub count: [i32; 2],
    /// The step in tone from the ground to the ink.
    pub step: i32,
    pub is_balanced: bool,
}

/// An outline with the tones round it.
struct Piece<'a> {
    sides: &'a Sides,
    outline: &'a Outline,
    /// The least and the most of [`Piece::tone`].
    ink: i32,
    ground: i32,
}

impl Piece<'_> {
    /// The tone at an offset from the box's corner, inverted for a light piece so that ink is always low.
    #[inline]
    fn tone(&self, x: i32, y: i32) -> i32 {
        let Outline { side, corner: [left, top], .. } = *self.outline;
        self.sides.tone(left + x, top + y) ^ (255 * side as i32)
    }

    /// Whether a tone is within so many `eighths` of the way from the ink to the ground.
    fn is_ink(&self, tone: i32, eighths: u32) -> bool {
        8 * (tone - self.ink) < eighths as i32 * (self.ground - self.ink)
    }

    fn is_solid(&self) -> bool {
        let [width, height] = self.outline.size;
        let core = (SOLID_CORE * width.max(height) as f32) as i32;
        let (count, gaps) = (CORE_SAMPLES as i32, CORE_SAMPLES as i32 - 1);
        let place = |side: i32, step: i32| (gaps * side + (2 * step - gaps) * core) / (2 * gaps);
        let tone = |at: i32| self.tone(place(width, at % count), place(height, at / count));
        (0..count * count).all(|at| self.is_ink(tone(at), SOLID_INK_EIGHTHS))
    }

    /// Whether both lines through the middle meet ink, one hole round the middle, and ink again.
    fn is_ring(&self) -> bool {
        let [width, height] = self.outline.size;
        let crosses = |length: i32, tone: &dyn Fn(i32) -> i32| {
            let (mut strokes, mut hole, mut was_ink) = (0, 0, false);
            for is_ink in (0..length).map(|at| self.is_ink(tone(at), SIDE_EIGHTHS)) {
                strokes += i32::from(is_ink && !was_ink);
                hole += i32::from(!is_ink && strokes == 1);
                was_ink = is_ink;
            }
            strokes == 2 && hole as f32 >= LEAST_HOLE * length as f32
        };
        crosses(width, &|x| self.tone(x, height / 2))
            && crosses(height, &|y| self.tone(width / 2, y))
    }
}

/// The nearest whole number to `long / short`, in whole numbers as on the GPU.
fn times_into(long: f32, short: f32) -> i32 {
    let [long, short] = [long, short].map(|length| (256.0 * length) as i32);
    (2 * long + short) / (2 * short)
}

pub fn letters(sides: &Sides, plan: &MarksPlan, outline: &Outline) -> Option<Letters> {
    let [columns, rows] = outline.size;
    if rows < SHORTEST as i32 {
        return None;
    }
    let [width, height] = outline.size.map(|side| side as f32);
    let (length, area) = (outline.length as f32, outline.area as f32);
    let (round_box, box_area) = (2.0 * (width + height), width * height);
    let is_wide = width > ROUND_LETTER_ASPECT * height;
    let is_plain = area >= PLAIN_FILL * box_area
        && length <= round_box * if is_wide { PLAIN_WIDE_LENGTH } else { PLAIN_LENGTH };
    if is_plain && is_wide {
        return None;
    }

    let mut piece = Piece { sides, outline, ink: 255, ground: 0 };
    let mut samples = [0; SAMPLES * SAMPLES];
    let place = |side: i32, step: usize| side * (2 * step as i32 + 1) / (2 * SAMPLES as i32);
    // The distance between samples, in 65536ths of a pixel. It is rounded up by too little to move any.
    let [across, down] = outline.size.map(|side| ((side as usize) << 16).div_ceil(samples.len()));
    let ([left, top], stride) = (outline.corner.map(|edge| edge as usize), sides.size.width);
    let (tones, inversion) = (&sides.tones[top * stride + left..], 255 * outline.side as i32);
    for (row, samples) in samples.chunks_exact_mut(SAMPLES).enumerate() {
        for (column, sample) in samples.iter_mut().enumerate() {
            // No two samples share a row or a column, or a hairline could lie between them all.
            let [x, y] = [column * SAMPLES + row, row * SAMPLES + SAMPLES - 1 - column];
            *sample =
                i32::from(tones[((y * down) >> 16) * stride + ((x * across) >> 16)]) ^ inversion;
        }
    }
    piece.ink = samples.iter().copied().min()?;
    let frame: [_; SAMPLES] = std::array::from_fn(|step| {
        let (x, y) = (place(columns, step), place(rows, step));
        [piece.tone(x, -1), piece.tone(x, rows), piece.tone(-1, y), piece.tone(columns, y)]
    });
    let frame = frame.as_flattened();
    // A stem fills its box, and has its ground only round it.
    piece.ground =
        samples.iter().copied().max()?.max(frame.iter().sum::<i32>() / frame.len() as i32);
    let step = piece.ground - piece.ink;
    let grey: i32 = samples.iter().map(|tone| (tone - piece.ink).min(piece.ground - tone)).sum();
    let count_ink = |tones: &[i32], eighths| {
        tones.iter().filter(|&&tone| piece.is_ink(tone, eighths)).count() as f32
    };
    let all = samples.len() as f32;
    let has_two_tones =
        grey as f32 * height <= (MOST_GREY[0] * height + MOST_GREY[1]) * (all * step as f32);
    if step < if has_two_tones { FAINTEST_STEP } else { OVERLAID_STEP } as i32 {
        return None;
    }
    let eighths = if has_two_tones { INK_EIGHTHS } else { OVERLAID_INK_EIGHTHS };
    let inked = count_ink(&samples, eighths);
    if (!has_two_tones && inked * box_area < OVERLAID_INK * area * all)
        || count_ink(frame, eighths) > INKED_FRAME * frame.len() as f32
        || area < LEAST_INK * box_area
        || inked * box_area > (area + FOREIGN_INK * box_area) * all
    {
        return None;
    }

    let is_row = width >= ROW_ASPECT * height;
    let is_column = height >= COLUMN_ASPECT * width && length >= COLUMN_LENGTH * round_box;
    let count = [
        if is_row { times_into(width, LETTER_ASPECT * height) } else { 1 },
        if is_column { times_into(LETTER_ASPECT * height, width) } else { 1 },
    ];
    let is_shape = if is_row || is_column {
        area < RUN_INK[0] * box_area || inked > RUN_INK[1] * all
    } else if piece.is_solid() {
        true
    } else if !is_plain || rows < plan.shortest_badge {
        false
    } else if area >= SQUARE_FILL * box_area {
        width > STEM_ASPECT * height || (columns >= plan.shortest_badge && inked < RUN_INK[1] * all)
    } else {
        width >= DISC_ASPECT * height && !piece.is_ring()
    };
    let off_centre = (outline.moment - outline.area * rows).abs() as f32;
    let is_balanced = off_centre <= 2.0 * BALANCE * height * area;
    (!is_shape).then_some(Letters { count, step, is_balanced })
}
