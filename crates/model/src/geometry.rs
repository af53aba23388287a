//! From a place in the picture to its eccentricity.
//!
//! Positions are continuous: pixel (0, 0) covers 0..1, so its centre is (0.5, 0.5).

use std::f64::consts::FRAC_PI_2;

use crate::observer::magnifier::{MagnifiedView, Magnifier};
use crate::settings::{SettingError, Viewing, check};
use crate::units::{Degrees, PixelsPerDegree, Rect, Size};

/// The farthest a gaze may lie from the picture's origin along either axis, in pixels.
pub const MAX_GAZE: f64 = 1e6;

/// The arc tangent of x from 0 to 1, within 1e-6 radians, is x times this polynomial in x². The constant
/// term is first. WGSL lets the built-in be a thousand times worse.
pub const ATAN_TERMS: [f32; 8] = [
    0.9999999,
    -0.3333181,
    0.19966961,
    -0.1400329,
    0.098688655,
    -0.058829755,
    0.02378052,
    -0.004559792,
];

/// An eye looking at one point of a picture.
#[derive(Clone, Copy, Debug)]
pub struct Eye {
    pub gaze: [f64; 2],
    pub ppd: PixelsPerDegree,
    /// The eye's `[x, y, distance from the screen]` in pixels, opposite the picture's centre. None when angles
    /// are simply proportional to lengths.
    pub position: Option<[f64; 3]>,
    /// Where these coordinates start in the whole picture, to which noise is fixed.
    pub origin: [usize; 2],
    /// The place in the visual field that lies on the gaze. Unless it is zero, angles in the field are those
    /// of [`foveated`](Self::foveated).
    pub spot: [f64; 2],
    /// What it looks [`through`](Self::through), if anything.
    pub magnifier: Option<Magnifier>,
}

impl Eye {
    pub fn new(viewing: Viewing, picture: Size, gaze: [f64; 2]) -> Result<Self, SettingError> {
        let ppd = viewing.ppd();
        let position = matches!(viewing, Viewing::Screen { .. })
            .then(|| [picture.width as f64 / 2.0, picture.height as f64 / 2.0, ppd.to_degrees()]);
        let ppd = PixelsPerDegree(ppd);
        Self { gaze, ppd, position, origin: [0; 2], spot: [0.0; 2], magnifier: None }.at(gaze)
    }

    /// The same eye behind a magnifier, if there is one. Places stay in the picture's own pixels, and every angle is
    /// larger by its power. The view moves over the picture, so angles are taken in proportion to lengths.
    pub fn through(self, magnifier: Option<Magnifier>) -> Self {
        let Some(Magnifier { power, .. }) = magnifier else { return self };
        Self { ppd: PixelsPerDegree(self.ppd.0 / power), position: None, magnifier, ..self }
    }

    /// What its magnifier shows, if it has one. Ask before it is [`foveated`](Self::foveated), which moves its gaze.
    #[inline]
    pub fn magnified_view(&self) -> Option<MagnifiedView> {
        self.magnifier.map(|magnifier| magnifier.view(self.gaze))
    }

    /// The same eye, turned to another point.
    pub fn at(self, gaze: [f64; 2]) -> Result<Self, SettingError> {
        check("the gaze's x in pixels", gaze[0], -MAX_GAZE..=MAX_GAZE)?;
        check("the gaze's y in pixels", gaze[1], -MAX_GAZE..=MAX_GAZE)?;
        Ok(Self { gaze, ..self })
    }

    /// The same eye, with the point that its fovea is on as its gaze.
    #[inline]
    pub fn foveated(&self) -> Self {
        let [right, up] = self.spot;
        if self.spot == [0.0; 2] {
            return *self;
        }
        let in_proportion = [self.gaze[0] - right * self.ppd.0, self.gaze[1] + up * self.ppd.0];
        let on_screen =
            self.position.and_then(|_| self.point_at(Degrees(right.hypot(up)), up.atan2(-right)));
        Self { gaze: on_screen.unwrap_or(in_proportion), spot: [0.0; 2], ..*self }
    }

    /// A point's eccentricity, in degrees to the right of the gaze and above it.
    #[inline]
    pub fn in_field(&self, point: [f64; 2]) -> [f64; 2] {
        let (right, up) = (point[0] - self.gaze[0], self.gaze[1] - point[1]);
        let per_pixel = match self.position {
            Some(_) => self.eccentricity(point).0 / (right * right + up * up).sqrt().max(1e-9),
            None => 1.0 / self.ppd.0,
        };
        [right * per_pixel, up * per_pixel]
    }

    /// The same eye, in the coordinates of the part of the picture that starts at `origin`.
    pub fn relative_to(self, origin: [usize; 2]) -> Self {
        let [left, top] = origin.map(|value| value as f64);
        Self {
            gaze: [self.gaze[0] - left, self.gaze[1] - top],
            position: self.position.map(|[x, y, distance]| [x - left, y - top, distance]),
            origin,
            ..self
        }
    }

    /// The unit vector from the eye to `point`.
    fn ray(position: [f64; 3], point: [f64; 2]) -> [f64; 3] {
        let ray = [point[0] - position[0], point[1] - position[1], position[2]];
        let length = dot(ray, ray).sqrt();
        ray.map(|component| component / length)
    }

    /// The unit vector from the eye to the gaze point, for a screen.
    pub fn line_of_sight(&self) -> Option<[f64; 3]> {
        self.position.map(|position| Self::ray(position, self.gaze))
    }

    #[inline]
    pub fn eccentricity(&self, point: [f64; 2]) -> Degrees {
        let Some(position) = self.position else {
            let (across, down) = (point[0] - self.gaze[0], point[1] - self.gaze[1]);
            return Degrees((across * across + down * down).sqrt() / self.ppd.0);
        };
        let cosine = dot(Self::ray(position, point), Self::ray(position, self.gaze));
        Degrees(cosine.clamp(-1.0, 1.0).acos().to_degrees())
    }

    /// The point at eccentricity `r` in a direction from the gaze, in radians from x towards y.
    /// None if even an endless screen would hardly reach that angle.
    pub fn point_at(&self, r: Degrees, direction: f64) -> Option<[f64; 2]> {
        let (down, across) = direction.sin_cos();
        let distance = match (self.position, self.line_of_sight()) {
            (Some(position), Some(sight)) => {
                // The law of sines, in the triangle of the eye, the gaze and the point.
                let at_point = dot(sight, [across, down, 0.0]).acos() - r.0.to_radians();
                (at_point > 0.01)
                    .then(|| position[2] / sight[2] * r.0.to_radians().sin() / at_point.sin())?
            }
            _ => r.at(self.ppd).0,
        };
        Some([self.gaze[0] + distance * across, self.gaze[1] + distance * down])
    }

    /// `[a, b, c]` such that, of several gazes on one picture, the one with the greatest
    /// `a x + b y + c` gives the point (x, y) its least eccentricity.
    pub fn nearness(&self) -> [f64; 3] {
        match (self.position, self.line_of_sight()) {
            (Some([x, y, distance]), Some(sight)) => {
                [sight[0], sight[1], dot(sight, [-x, -y, distance])]
            }
            _ => [self.gaze[0], self.gaze[1], -(self.gaze[0].powi(2) + self.gaze[1].powi(2)) / 2.0],
        }
    }

    /// The least eccentricity of any point of `rect`.
    pub fn nearest(&self, rect: Rect) -> Degrees {
        let ends =
            [[rect.left, rect.right], [rect.top, rect.bottom]].map(|it| it.map(|end| end as f64));
        let within = [0, 1].map(|axis| self.gaze[axis].clamp(ends[axis][0], ends[axis][1]));
        let Some(position) = self.position.filter(|_| within != self.gaze) else {
            return self.eccentricity(within);
        };
        // It lies on a side: at an end, or where the angle is stationary along the side's line.
        let (sight, mut cosine) = (Self::ray(position, self.gaze), -1.0_f64);
        for (along, across) in [(0, 1), (1, 0)] {
            let [from, to] = ends[along].map(|end| end - position[along]);
            for aside in ends[across].map(|end| end - position[across]) {
                let square = aside * aside + position[2] * position[2];
                let ahead = sight[across] * aside + sight[2] * position[2];
                for t in [from, to, (sight[along] * square / ahead).clamp(from, to)] {
                    cosine = cosine.max((sight[along] * t + ahead) / (t * t + square).sqrt());
                }
            }
        }
        Degrees(cosine.min(1.0).acos().to_degrees())
    }

    /// The pixels of a picture of `size` that may lie within `reach` of the gaze.
    pub fn window(&self, reach: Degrees, size: Size) -> Rect {
        let span = |axis: usize, side: usize| {
            let (from, to) = self.span(axis, reach);
            let cut = |edge: f64| edge.clamp(0.0, side as f64) as usize;
            (cut(from.floor()), cut(to.ceil()))
        };
        let ((left, right), (top, bottom)) = (span(0, size.width), span(1, size.height));
        Rect { left, top, right, bottom }
    }

    fn span(&self, axis: usize, reach: Degrees) -> (f64, f64) {
        let (Some(position), Some(sight)) = (self.position, self.line_of_sight()) else {
            let radius = reach.at(self.ppd).0;
            return (self.gaze[axis] - radius, self.gaze[axis] + radius);
        };
        // The cone round the line of sight, seen along the other axis.
        let sine = reach.0.min(90.0).to_radians().sin() / sight[axis].hypot(sight[2]);
        if sine >= 1.0 {
            return (f64::NEG_INFINITY, f64::INFINITY);
        }
        let azimuth = sight[axis].atan2(sight[2]);
        let edge =
            |angle: f64| position[axis] + position[2] * angle.clamp(-FRAC_PI_2, FRAC_PI_2).tan();
        (edge(azimuth - sine.asin()), edge(azimuth + sine.asin()))
    }
}

fn dot(u: [f64; 3], v: [f64; 3]) -> f64 {
    u[0] * v[0] + u[1] * v[1] + u[2] * v[2]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_point_of_a_rectangle_is_found_on_a_near_screen() {
        let (size, rect) =
            (Size::new(300, 200), Rect { left: 40, top: 120, right: 290, bottom: 150 });
        for gaze in [[0.0, 0.0], [170.0, 20.0], [100.0, 130.0], [-4000.0, 135.0], [900.0, -700.0]] {
            let eye = Eye::new(Viewing::screen(60.0, [300, 200], 20.0), size, gaze).unwrap();
            let corners = (rect.left..=rect.right)
                .flat_map(|x| (rect.top..=rect.bottom).map(move |y| [x as f64, y as f64]));
            let least = corners.map(|corner| eye.eccentricity(corner).0).fold(f64::MAX, f64::min);
            assert!((eye.nearest(rect).0 - least).abs() < 0.01, "{gaze:?}");
        }
    }
}
