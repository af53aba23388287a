//! Where a document, which may be a frame's, is on the screen.

use askance_scene::Bounds;
use askance_scene::interaction::Obstacle;
use askance_scene::inventory::{Identity, Traits};
use serde::Deserialize;
use serde_json::json;

use crate::collector::Outcome;
use crate::survey::Transform;
use crate::{Collector, Driver, Frame, Scope};

/// An element, as the scripts name it.
#[derive(Clone, Deserialize)]
pub struct Named {
    pub selector: String,
    pub text: String,
    pub traits: Traits,
}

/// What `showFrame` and `placeFrame` return, in the CSS pixels of the frame's parent.
#[derive(Deserialize)]
pub struct FramePlace {
    identity: Named,
    shown: Bounds,
    transform: Transform,
    corner: [f64; 2],
    /// What in the parent hides the box that was asked about.
    obstacle: Option<Obstacle>,
}

/// Where a document is on the screen.
#[derive(Clone)]
pub struct View {
    pub document: usize,
    /// From its CSS pixels to the picture's.
    transform: Transform,
    /// The part of the picture that shows it.
    pub window: Bounds,
    /// The `<iframe>` that holds it, and the selector of any that holds that.
    pub frame: Option<(Named, Option<String>)>,
    /// Where the picture's top left corner is in the whole page, in its pixels.
    pub corner: [f64; 2],
    pub scale: f64,
}

impl View {
    /// `scale` is the picture's pixels to each CSS pixel.
    pub fn of_page(scale: f64, [width, height]: [u32; 2]) -> Self {
        let window = Bounds::from([0.0, 0.0, width.into(), height.into()]);
        Self {
            document: 0,
            transform: Transform::scaling(scale),
            window,
            frame: None,
            corner: [0.0; 2],
            scale,
        }
    }

    /// That of a frame, given the `places` of it and of each frame that holds it, from the innermost.
    pub fn of_frame(mut self, document: usize, places: Vec<FramePlace>) -> Self {
        places.last().into_iter().for_each(|outermost| self.set_corner(outermost.corner));
        places.into_iter().rev().fold(self, |view, place| view.within(document, place))
    }

    fn within(self, document: usize, place: FramePlace) -> Self {
        let FramePlace { identity: mut owner, shown, transform, .. } = place;
        owner.traits = self.inherited(owner.traits);
        Self {
            document,
            transform: self.transform.after(transform),
            window: self.window.common(self.on_screen(shown)),
            frame: Some((owner, self.frame.map(|outer| outer.0.selector))),
            ..self
        }
    }

    /// `corner` is in CSS pixels. A frame's own says nothing of the page's, and is ignored.
    pub fn set_corner(&mut self, corner: [f64; 2]) {
        if self.frame.is_none() {
            self.corner = corner.map(|it| (it * self.scale).round());
        }
    }

    /// The part of a frame that is on the screen, in its own CSS pixels.
    pub fn region(&self) -> Option<[i64; 4]> {
        self.frame.as_ref().map(|_| self.transform.inverse().bounds(self.window).rounded())
    }

    pub fn on_screen(&self, bounds: Bounds) -> Bounds {
        self.transform.bounds(bounds)
    }

    pub fn point_on_screen(&self, point: [f64; 2]) -> [f64; 2] {
        self.on_screen(Bounds { start: point, end: point }).start
    }

    /// How many times larger the document is drawn than the page is.
    pub fn magnified(&self) -> f64 {
        self.transform.scale() / self.scale
    }

    pub fn is_level(&self) -> bool {
        self.transform.is_level()
    }

    /// `bounds` is in the picture's pixels.
    pub fn identity(&self, named: Named, bounds: Bounds, screen: usize) -> Identity {
        let Named { selector, text, traits } = named;
        let frame = self.frame.as_ref().map(|(owner, _)| owner.selector.clone());
        let (bounds, traits) = (bounds.moved(self.corner), self.inherited(traits));
        Identity { selector, frame, text, bounds, screen, traits }
    }

    /// An element lies in every part that its frame does.
    pub fn inherited(&self, mut traits: Traits) -> Traits {
        traits.parts.extend(self.frame.iter().flat_map(|(owner, _)| &owner.traits.parts));
        traits
    }
}

impl<D: Driver> Collector<D> {
    /// Calls `showFrame` or `placeFrame` with a `box` of a frame, and again for each frame that holds that. None if one gives nothing.
    pub(crate) async fn places_of(
        &mut self,
        function: &str,
        (frame, all): (Option<&Frame>, &[Frame]),
        mut anchor: Option<Bounds>,
    ) -> Outcome<Option<Vec<FramePlace>>, D> {
        let (mut inner, mut places) = (frame, Vec::new());
        while let Some(frame) = inner {
            let (scope, arguments) = (Scope::Owner(frame), json!([anchor.map(Bounds::rounded)]));
            let place = self.call_if_there::<Option<FramePlace>>(scope, function, arguments);
            let Some(place) = place.await?.flatten() else { return Ok(None) };
            anchor = Some(anchor.map_or(place.shown, |it| place.transform.bounds(it)));
            inner = all.iter().find(|it| Some(&it.id) == frame.parent.as_ref());
            places.push(place);
        }
        Ok(Some(places))
    }

    /// Where a frame is now, or else the `page`. Also gives whatever hides a box of it, in the documents that hold it.
    pub(crate) async fn view_of(
        &mut self,
        page: View,
        frame: (Option<&Frame>, &[Frame]),
        bounds: Option<Bounds>,
    ) -> Outcome<Option<(View, Option<Obstacle>)>, D> {
        Ok(self.places_of("placeFrame", frame, bounds).await?.map(|mut places| {
            let obstacle = places.iter_mut().find_map(|it| it.obstacle.take());
            (page.of_frame(0, places), obstacle)
        }))
    }

    /// The frame that has the focus, among `all`, of those that `parent` holds.
    pub(crate) async fn focused_frame(
        &mut self,
        parent: Option<&Frame>,
        all: &[Frame],
    ) -> Outcome<Option<Frame>, D> {
        for frame in all.iter().filter(|it| it.parent.as_ref() == parent.map(|it| &it.id)) {
            if self.call_if_there(Scope::Owner(frame), "holdsFocus", json!([])).await? == Some(true)
            {
                return Ok(Some(frame.clone()));
            }
        }
        Ok(None)
    }
}
