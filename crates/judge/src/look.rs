//! One gaze, and what draws the eye from there.

use std::sync::Arc;

use askance_model::geometry::Eye;
use askance_model::units::{Rect, Size};

use crate::plane::Plane;

/// The eye on one point of a picture. Made by [`Judge::look`](crate::Judge::look).
#[derive(Clone)]
pub struct Look {
    pub(crate) eye: Eye,
    picture: Size,
    /// Where the next fixation lands.
    next: Arc<Plane>,
    /// The elements that the eye is not on already, and how much each draws it, from the most.
    rivals: Vec<(Rect, f32)>,
}

impl Look {
    pub(crate) fn new(eye: Eye, picture: Size, next: Plane, rivals: &[Rect]) -> Self {
        let mut look = Self { eye, picture, next: next.into(), rivals: Vec::new() };
        let others = rivals.iter().filter(|rival| !rival.contains(eye.gaze));
        look.rivals = others.map(|&rival| (rival, look.draw(rival))).collect();
        look.rivals.sort_by(|first, second| second.1.total_cmp(&first.1));
        look
    }

    /// The place in the visual field that lies on the gaze, in degrees to the right of the fovea and above it.
    pub fn spot_deg(&self) -> [f64; 2] {
        self.eye.spot
    }

    /// The point that the fovea is on.
    #[doc(hidden)]
    pub fn fovea(&self) -> [f64; 2] {
        self.eye.foveated().gaze
    }

    /// The greatest density within it. Its sum would favour whatever is large.
    fn draw(&self, rect: Rect) -> f32 {
        let Plane { size, values } = &*self.next;
        let cells = |from: usize, to: usize, cells: usize, pixels: usize| {
            let cell = |pixel: usize| (pixel as u64 * cells as u64 / pixels as u64) as usize;
            cell(from)..=cell(to - 1)
        };
        let columns = cells(rect.left, rect.right, size.width, self.picture.width);
        let rows = cells(rect.top, rect.bottom, size.height, self.picture.height);
        rows.flat_map(|y| &values[y * size.width..][columns.clone()])
            .fold(0.0, |most, &it| it.max(most))
    }

    pub(crate) fn rank(&self, target: Rect) -> usize {
        let draw = self.draw(target);
        let is_apart = |rival: Rect| {
            2 * rival.cut_to(target).size().area() < rival.size().area().min(target.size().area())
        };
        1 + self
            .rivals
            .iter()
            .take_while(|rival| rival.1 > draw)
            .filter(|rival| is_apart(rival.0))
            .count()
    }
}
