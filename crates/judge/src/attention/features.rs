//! All that attention and clutter need to know of a picture.

use askance_model::attention::*;
use askance_model::clutter::{NOISE, POOL, SOURCES};
use askance_model::frame::Frame;
use askance_model::units::{Rect, Size};

use super::colour::{contrasts, faces, oddness};
use super::edges::Edges;
use super::layout::{Side, beside, places, view_rows};
use super::samples::{Samples, grid};
use super::text::Text;
use crate::plane::Plane;

#[derive(Clone, Debug)]
pub struct Features {
    pub(super) picture: Size,
    pub(super) ppd: f64,
    /// How many rows of cells are in the first view.
    pub(super) view_rows: f32,
    planes: Vec<Plane>,
}

impl Features {
    /// `marks` are the boxes of the exposed marks, in pixels of the picture, which must not be empty.
    pub fn new(picture: Frame, ppd: f64, marks: &[Rect]) -> Self {
        let grid = grid(picture.size, ppd);
        let view_rows = view_rows(picture.size, ppd, grid);
        let samples = Samples::new(picture, grid);
        let (fine, samples) = (Edges::new(&samples), samples.halved());
        let (medium, coarse_samples) = (Edges::new(&samples), samples.halved());
        let (coarse, cells) = (Edges::new(&coarse_samples), coarse_samples.halved().channels);
        let text = Text::new(marks, picture.size, grid);

        let ([near, wide, widest], [slope_floor, floor, share_floor]) = (POOLS, FLOORS);
        let (fine_corners, corners) = (fine.corners(), medium.corners());
        let (colour_edges, busy) = (medium.of_colour(), fine.busy());
        let detail = fine_corners.zip(&fine.of_luma(), |corner, all| corner + EDGE_AS_DETAIL * all);
        let usual_detail = detail.mean() + floor;
        let (things, lines) =
            (relative(&corners, near, floor), relative(&text.lines, near, share_floor));
        let [things_about, lines_about] = [&things, &lines].map(|plane| plane.blurred(near));
        let [colour_contrast, luma_contrast] = contrasts(&cells);
        let [x, y, xx, yy, xy, middle, border] = places(grid, view_rows);
        let [word, paragraph] = SIDE_REACH;

        // The fitting script names these, in this order.
        let cues: [Plane; CUES] = [
            detail.blurred(near).map(|detail| (detail / usual_detail + BLANK_DETAIL).ln()),
            relative(&fine_corners, near, floor),
            relative(&coarse.corners(), near, floor),
            relative(&fine.upright(), near, slope_floor),
            relative(&coarse.upright(), near, slope_floor),
            relative(&fine.of_colour(), near, floor),
            relative(&colour_edges, widest, floor),
            relative(&busy, wide, share_floor),
            relative(&fine.shading(), widest, share_floor),
            relative(&colour_contrast, near, slope_floor),
            relative(&luma_contrast, near, slope_floor),
            faces(&samples, &medium),
            relative(&text.marks, near, share_floor),
            relative(&text.headings, near, share_floor),
            beside(&things_about, Side::Above, word),
            beside(&things_about, Side::Left, word),
            beside(&things_about, Side::Above, paragraph),
            beside(&things_about, Side::Below, paragraph),
            beside(&lines_about, Side::Left, word),
            beside(&lines_about, Side::Right, word),
            beside(&lines_about, Side::Above, word),
            beside(&lines_about, Side::Above, paragraph),
            x,
            y,
            xx,
            yy,
            xy,
            middle,
            border,
            oddness(&cells),
            detail.blurred(wide).map(|detail| (-detail / (EMPTY_DETAIL * usual_detail)).exp()),
        ];
        let pooled = |plane: &Plane| plane.blurred(POOL).map(|value| (value - NOISE).max(0.0));
        let root = |plane| pooled(plane).map(f32::sqrt);
        let busy = busy.zip(&medium.busy(), |fine, medium| 0.5 * (fine + medium));
        let sources: [Plane; SOURCES] =
            [pooled(&busy), root(&corners), root(&colour_edges), root(&text.marks)];
        let planes = cues.into_iter().chain(sources).collect();
        Self { picture: picture.size, ppd, view_rows, planes }
    }

    /// The cues of attention and then the sources of clutter, all of one size.
    pub fn planes(&self) -> &[Plane] {
        &self.planes
    }

    pub(super) fn cues(&self) -> &[Plane] {
        &self.planes[..CUES]
    }

    pub(crate) fn clutter_sources(&self) -> &[Plane] {
        &self.planes[CUES..]
    }
}

/// Pooled over `sigma` cells, taken against the picture's mean, and compressed. Zero stays zero.
fn relative(plane: &Plane, sigma: f32, floor: f32) -> Plane {
    let usual = plane.mean() + floor;
    plane.blurred(sigma).map(|value| (value / usual).ln_1p())
}
