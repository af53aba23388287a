//! Line charts.

use image::DynamicImage;

use crate::{Align, Canvas, Colour, INK, PAPER, Point, text_width};

const SIZE: [u32; 2] = [720, 500];
const TEXT: f32 = 16.0;
/// The corners of the plotting area: bottom left, then top right.
const PLOT: [Point; 2] = [[62.0, 400.0], [700.0, 42.0]];
const GRID: Colour = [226, 228, 232];

/// Runs from its first tick to its last.
#[derive(Clone)]
pub struct Axis {
    pub label: String,
    pub ticks: Vec<f64>,
    pub logarithmic: bool,
}

impl Axis {
    pub fn linear(label: &str, ticks: &[f64]) -> Self {
        Self { label: label.into(), ticks: ticks.into(), logarithmic: false }
    }

    pub fn logarithmic(label: &str, ticks: &[f64]) -> Self {
        Self { logarithmic: true, ..Self::linear(label, ticks) }
    }

    /// A value's pixel along `dimension`. Values off the axis stay at its end.
    fn place(&self, value: f64, dimension: usize) -> f32 {
        let scaled = |value: f64| if self.logarithmic { value.ln() } else { value };
        let (first, last) = (scaled(self.ticks[0]), scaled(self.ticks[self.ticks.len() - 1]));
        let share = ((scaled(value) - first) / (last - first)).clamp(0.0, 1.0) as f32;
        PLOT[0][dimension] + share * (PLOT[1][dimension] - PLOT[0][dimension])
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Line,
    Thin,
    Dots,
}

#[derive(Clone)]
pub struct Series {
    /// Empty to leave it out of the legend.
    pub label: String,
    pub colour: Colour,
    pub style: Style,
    pub points: Vec<[f64; 2]>,
}

#[derive(Clone)]
pub struct Chart {
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

impl Chart {
    pub fn draw(&self) -> DynamicImage {
        let mut canvas = Canvas::new(SIZE[0], SIZE[1], PAPER);
        let [[left, bottom], [right, top]] = PLOT;
        for &tick in &self.x.ticks {
            let x = self.x.place(tick, 0);
            canvas.line([x, top], [x, bottom], 1.0, GRID);
            canvas.text(&tick.to_string(), [x, bottom + TEXT], TEXT, Align::Centre, INK);
        }
        for &tick in &self.y.ticks {
            let y = self.y.place(tick, 1);
            canvas.line([left, y], [right, y], 1.0, GRID);
            canvas.text(&tick.to_string(), [left - 8.0, y], TEXT, Align::Right, INK);
        }
        canvas.text(
            &self.x.label,
            [(left + right) / 2.0, bottom + 2.4 * TEXT],
            TEXT,
            Align::Centre,
            INK,
        );
        canvas.text(&self.y.label, [14.0, top / 2.0 - 2.0], TEXT, Align::Left, INK);

        let mut key = [left, bottom + 4.0 * TEXT];
        for series in &self.series {
            let place = |&[x, y]: &[f64; 2]| [self.x.place(x, 0), self.y.place(y, 1)];
            trace(&mut canvas, series, &series.points.iter().map(place).collect::<Vec<_>>());
            if series.label.is_empty() {
                continue;
            }
            let width = 52.0 + text_width(&series.label, TEXT);
            if key[0] + width > right + 20.0 {
                key = [left, key[1] + 1.3 * TEXT];
            }
            let sample = [[key[0] + 22.0, key[1]], key];
            trace(&mut canvas, series, &sample[..if series.style == Style::Dots { 1 } else { 2 }]);
            canvas.text(&series.label, [key[0] + 32.0, key[1]], TEXT, Align::Left, INK);
            key[0] += width;
        }
        canvas.image
    }
}

fn trace(canvas: &mut Canvas, series: &Series, points: &[Point]) {
    for (index, &point) in points.iter().enumerate() {
        let previous = points[index.saturating_sub(1)];
        match series.style {
            Style::Line => canvas.line(previous, point, 2.5, series.colour),
            Style::Thin => canvas.line(previous, point, 1.0, series.colour),
            Style::Dots => canvas.line(point, point, 9.0, series.colour),
        }
    }
}
