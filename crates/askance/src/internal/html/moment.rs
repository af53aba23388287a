//! A change in three pictures: before, after, and what the eye had of it.

use anyhow::Result;
use askance_model::observer::Sight;
use askance_model::units::Size;
use image::RgbaImage;
use serde_json::{Value, json};

use super::pictures::{cropped, glance, shrunk};
use crate::Settings;
use crate::internal::Run;
use crate::scene::Bounds;

/// In degrees: the least width and height that is shown, and the room round the eye and the change.
const LEAST_SIDES: [f64; 2] = [9.0, 5.5];
const MARGIN: f64 = 1.0;

/// Of a large change, only so many degrees are shown each way from its point nearest to the eye.
const MOST_SHOWN: f64 = 5.0;

/// The most pixels across each picture.
const WIDTH: f64 = 720.0;

/// Places are on the screen.
pub struct Moment<'a> {
    pub before: Option<RgbaImage>,
    pub after: RgbaImage,
    /// Where the eye was, if that is known.
    pub eye: Option<[f64; 2]>,
    /// The gaze to simulate, if any.
    pub judged_from: Option<[f64; 2]>,
    /// What should have been noticed. It may lie outside the screen.
    pub subject: Bounds,
    /// The viewing, and the observer to simulate.
    pub settings: &'a Settings,
}

impl Moment<'_> {
    /// For the macro `moment`. `url` gives the address that holds a picture.
    pub fn drawn(
        self,
        run: &Run,
        mut url: impl FnMut(RgbaImage) -> Result<String>,
    ) -> Result<Value> {
        let size = Size::new(self.after.width() as usize, self.after.height() as usize);
        let screen = Bounds::from([0.0, 0.0, size.width as f64, size.height as f64]);
        let (frame, gap) = (self.framed(screen), 0.1 * self.settings.viewing.ppd());
        let mut part = |image: &RgbaImage, part: Bounds| url(shrunk(cropped(image, part), WIDTH));
        let mut drawn = json!({
            "rect": frame.rounded(),
            "before": self.before.as_ref().map(|it| part(it, frame)).transpose()?,
            "after": part(&self.after, frame)?,
            "eye": self.eye,
            "box": self.subject.grown(gap).rounded(),
            "towards": self.subject.centre(),
            "is_off_screen": self.subject.common(screen).area() <= 0.0,
        });
        if let Some(gaze) = self.judged_from {
            let (seen, view) = (
                glance(self.after, self.settings, &[gaze], run)?,
                self.settings.observer.magnifier(size),
            );
            let magnified = view
                .map(|it| it.view(gaze))
                .map(|it| Bounds::from([it.corner[0], it.corner[1], it.sides[0], it.sides[1]]));
            drawn["seen"] = json!({
                "url": part(&seen, if magnified.is_some() { screen } else { frame })?,
                "rect": magnified.unwrap_or(frame).rounded(),
                "gaze": gaze,
                "is_searching": Some(gaze) != self.eye && magnified.is_none(),
            });
        }
        Ok(drawn)
    }

    /// The part of the `screen` that holds the eye and the change. It is all of it if the change is outside.
    fn framed(&self, screen: Bounds) -> Bounds {
        if self.subject.common(screen).area() <= 0.0 {
            return screen;
        }
        let (ppd, point) = (self.settings.viewing.ppd(), |it| Bounds { start: it, end: it });
        let nearest = self.subject.nearest_to(self.eye.unwrap_or(self.subject.start));
        let subject = self.subject.common(point(nearest).grown(MOST_SHOWN * ppd));
        let gazes = self.eye.into_iter().chain(self.judged_from).map(point);
        let all = gazes.fold(subject, Bounds::joined).grown(MARGIN * ppd);
        let times =
            (0..2).map(|axis| all.sides()[axis] / (LEAST_SIDES[axis] * ppd)).fold(1.0, f64::max);
        let sides = [0, 1].map(|axis| {
            (times * LEAST_SIDES[axis] * ppd).min(screen.sides()[axis]).round().max(1.0)
        });
        let [left, top] = [0, 1].map(|axis| {
            (all.centre()[axis] - sides[axis] / 2.0)
                .min(screen.end[axis] - sides[axis])
                .max(0.0)
                .round()
        });
        Bounds::from([left, top, sides[0], sides[1]])
    }
}
