//! Textures that hold only the part of a level that is near the gaze.

use askance_model::geometry::Eye;
use askance_model::plan::{BandsPlan, WINDOW_BLOCK};
use askance_model::units::{Degrees, Size};
use wgpu::TextureView;

use crate::graph::Graph;
use crate::stage::Area;

/// A window's side is a multiple of this, so that a short multiplication wraps a place exactly, up to [`LONGEST_SIDE`].
const STEP: usize = 64;
pub const LONGEST_SIDE: usize = 256 * STEP;

/// Holds the pixels of a level that are within `radius` of the gaze, each at its own place, wrapped round.
/// The texture is wide enough that no two of them share a texel. Other pixels read as some stale value,
/// and must not be written.
#[derive(Clone)]
pub struct Window {
    pub view: TextureView,
    pub level: usize,
    /// In degrees.
    pub radius: f32,
    /// For `wrapped` in texels.wgsl: its side in steps of [`STEP`], and above that the side's inverse. 0 if it does not wrap.
    pub wrap: i32,
    /// Of a pass that fills it.
    pub area: Area,
}

impl Window {
    pub fn wraps(&self) -> bool {
        self.wrap != 0
    }

    /// All of a level.
    pub fn whole(graph: &Graph, level: usize, view: TextureView) -> Self {
        Self { view, level, radius: f32::MAX, wrap: 0, area: graph.whole(level) }
    }

    /// A new window on all that the output depends on.
    pub fn needed(graph: &Graph, level: usize) -> Self {
        Self { area: Area::Needed(level), ..Self::whole(graph, level, graph.level(level)) }
    }

    /// A new window on what is within `reach`, plus `margin` pixels of `level`.
    pub fn near(
        graph: &Graph,
        plan: &BandsPlan,
        level: usize,
        reach: Degrees,
        margin: usize,
    ) -> Self {
        let (ppd, whole) = (plan.viewing.ppd() / f64::from(1 << level), graph.size.at_level(level));
        let radius = reach.0 + margin as f64 / ppd;
        let side = span(radius * ppd, graph.stretch)
            .min(whole.width.max(whole.height))
            .next_multiple_of(STEP);
        let steps = side / STEP;
        // Where it does not wrap, a spare texel keeps a sampler's rounding from reaching the opposite edge.
        let size = Size::new(side.min(whole.width + 1), side.min(whole.height + 1));
        Self {
            view: graph.texture(size),
            level,
            radius: radius.min(f32::MAX.into()) as f32,
            wrap: (steps | (1_usize << 16).div_ceil(steps) << 9) as i32,
            area: Area::Near { radius: Degrees(radius), level },
        }
    }
}

/// The pixels of level 1 round the fine window that level 0 may read.
pub const FINE_MARGIN: usize = 2;

/// Of a texture that holds level 1 in and round the fine window, wherever that lies.
pub fn fine_size(plan: &BandsPlan, picture: Size, stretch: f64) -> Size {
    let span = span(plan.fine_reach.0 * plan.viewing.ppd(), stretch).min(1 << 20);
    // The window has a margin too, and is then made of whole blocks.
    let side = |block: usize, whole: usize| {
        (span + 4 * FINE_MARGIN + 2 * block).min(whole).div_ceil(2) + 2 * FINE_MARGIN
    };
    Size::new(side(WINDOW_BLOCK.width, picture.width), side(WINDOW_BLOCK.height, picture.height))
}

/// The most pixels across that are within a radius of one gaze, given in pixels at the screen's centre.
fn span(radius: f64, stretch: f64) -> usize {
    // Two more, since the centre of a coarse pixel may lie outside the picture.
    ((2.0 * radius + 2.0) * stretch).ceil() as usize
}

/// The most times longer than `eye.ppd` that a degree is in a picture of `size`, wherever the gaze is.
/// On a flat screen that is one over the squared cosine of the angle to the farthest corner.
pub fn stretch(eye: &Eye, size: Size) -> f64 {
    eye.position.map_or(1.0, |[x, y, distance]| {
        let farthest = |from: f64, side: usize| from.max(side as f64 - from) / distance;
        1.0 + farthest(x, size.width).powi(2) + farthest(y, size.height).powi(2)
    })
}

#[cfg(test)]
mod tests {
    use askance_model::plan::{Method, Plan};
    use askance_model::settings::{Settings, Viewing};

    use super::*;

    #[test]
    fn the_fine_window_fits_its_texture_from_any_gaze() {
        let size = Size::new(3000, 2000);
        for viewing in [Viewing::Ppd(45.0), Viewing::screen(70.0, [3000, 2000], 45.0)] {
            let mut settings = Settings::default();
            settings.viewing = viewing;
            let Method::Bands(plan) = Plan::new(&settings, size).unwrap().method else {
                unreachable!()
            };
            let eye = Eye::new(viewing, size, [0.0; 2]).unwrap();
            let room = fine_size(&plan, size, stretch(&eye, size));
            assert!(room.area() < size.at_level(1).area());
            for step in 0..50 * 50 {
                let gaze = [step % 50 * 101 - 1000, step / 50 * 83 - 1000].map(f64::from);
                let held = plan.fine_window(&eye.at(gaze).unwrap(), size).at_level(1).size();
                let margins = 2 * FINE_MARGIN;
                assert!(
                    held.width + margins <= room.width && held.height + margins <= room.height,
                    "{gaze:?}"
                );
            }
        }
    }

    #[test]
    fn what_is_near_a_gaze_fits_its_span_though_a_near_screen_stretches_it() {
        let (size, radius) = (Size::new(300, 120), 4.0);
        let widest = |viewing: Viewing| {
            let width = |gaze| {
                let eye = Eye::new(viewing, size, gaze).unwrap();
                let is_near = |&x: &usize| {
                    (0..size.height)
                        .any(|y| eye.eccentricity([x as f64 + 0.5, y as f64 + 0.5]).0 < radius)
                };
                (0..size.width).filter(is_near).count()
            };
            let gazes = [[150.0, 60.0], [25.0, 60.0], [270.0, 0.0], [270.0, -10.0], [-10.0, 130.0]];
            let stretch = stretch(&Eye::new(viewing, size, [0.0; 2]).unwrap(), size);
            let widest = gazes.map(width).into_iter().max().unwrap();
            assert!(widest <= span(radius * viewing.ppd(), stretch), "{viewing:?}");
            widest
        };
        let near = Viewing::screen(60.0, [300, 120], 30.0);
        assert!(widest(near) > widest(Viewing::Ppd(near.ppd())) * 3 / 2);
    }
}
