//! Guessing how far a page has been scrolled. A wrong guess costs only time, since every pixel is then compared.

use askance_model::units::Size;

/// The pixels in one sample, which is part of a row.
const SAMPLE: usize = 32;

/// The rows from which samples are taken, and how many are tried along each.
const ROWS: usize = 24;
const COLUMNS: usize = 8;

/// So many samples are sought in the old picture, each as far as so many matches.
const SOUGHT: usize = 3;
const MOST_MATCHES: usize = 8;

/// The rows by which most of what has changed seems to have moved down, or 0. `read` gives the new picture's pixels from a
/// number on.
pub fn rows_moved<P: bytemuck::Pod>(
    old: &[P],
    size: Size,
    read: impl Fn(usize, &mut [P]),
) -> isize {
    let Size { width, height } = size;
    if width < SAMPLE || height < ROWS {
        return 0;
    }
    let same = |first: &[P], second: &[P]| {
        bytemuck::cast_slice::<_, u8>(first) == bytemuck::cast_slice::<_, u8>(second)
    };
    let is_at = |&(x, y, ref pixels): &(usize, usize, [P; SAMPLE]), moved: isize| {
        let y = y.wrapping_add_signed(-moved);
        y < height && same(&old[y * width + x..][..SAMPLE], pixels)
    };
    // A sample tells something only if it has changed, and is not of one colour.
    let telling = |row: usize| {
        let y = (2 * row + 1) * height / (2 * ROWS);
        let sample = |column: usize| {
            let (x, mut pixels) =
                ((row + column) % COLUMNS * (width - SAMPLE) / COLUMNS, [P::zeroed(); SAMPLE]);
            read(y * width + x, &mut pixels);
            (x, y, pixels)
        };
        (0..COLUMNS)
            .map(sample)
            .find(|sample| !is_at(sample, 0) && !same(&sample.2[1..], &sample.2[..SAMPLE - 1]))
    };
    let samples: Vec<_> = (0..ROWS).filter_map(telling).collect();
    if samples.len() < SOUGHT {
        return 0;
    }
    let sought = (1..=SOUGHT).map(|number| &samples[number * samples.len() / (SOUGHT + 1)]);
    let nearest_first = || (1..height as isize * 2 / 3).flat_map(|rows| [rows, -rows]);
    let guesses = sought.flat_map(|sample| {
        nearest_first().filter(|&moved| is_at(sample, moved)).take(MOST_MATCHES)
    });
    let votes = |moved: isize| samples.iter().filter(|sample| is_at(sample, moved)).count();
    let best = guesses.map(|moved| (votes(moved), std::cmp::Reverse(moved.abs()), moved)).max();
    best.filter(|(votes, ..)| 2 * votes > samples.len()).map_or(0, |(.., moved)| moved)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lines of random ink, with blank rows between them and a fixed column at the left.
    fn window(size: Size, top: usize) -> Vec<u32> {
        let pixel = |at: usize| {
            let (x, y) =
                (at % size.width, at / size.width + if at % size.width < 90 { 0 } else { top });
            if y % 20 < 12 { (x * x * 31 + y * y * 17 + x * y) as u32 % 251 } else { 255 }
        };
        (0..size.area()).map(pixel).collect()
    }

    #[test]
    fn a_scroll_is_found_beside_a_fixed_column_and_none_in_another_picture() {
        let size = Size::new(400, 300);
        let guess = |new: &[u32]| {
            rows_moved(&window(size, 150), size, |first, part| {
                part.copy_from_slice(&new[first..][..part.len()])
            })
        };
        for top in [150, 149, 151, 50, 270] {
            assert_eq!(guess(&window(size, top)), 150 - top as isize);
        }
        assert_eq!(guess(&Vec::from_iter(window(size, 150).into_iter().rev())), 0);
    }
}
