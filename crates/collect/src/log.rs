//! What an audit gathers from one visit to a page, from its first step on.

use askance_scene::Bounds;
use askance_scene::inventory::Inventory;
use image::RgbaImage;

/// Takes each of the inventory's screens as the page paints it.
pub type Keeper<'a> = &'a mut dyn FnMut(usize, RgbaImage);

/// By default nothing is watched, walked or kept.
#[derive(Default)]
pub struct Log<'a> {
    /// Whether what follows each click, fill and key is watched.
    pub watches_steps: bool,
    /// Whether a sweep ends with a walk through the Tab order, which runs the page's own handlers.
    pub walks_focus: bool,
    /// Whether the last step pressed Tab, so that the walk begins with the stop that it led to, as the page then shows it.
    pub begins_on_a_stop: bool,
    /// Whether that walk has left the tab on another page than the one that was measured.
    pub has_walked_away: bool,
    /// As [`Collector::parts`](crate::Collector::parts).
    pub parts: Vec<String>,
    pub keep: Option<Keeper<'a>>,
    pub inventory: Inventory,
}

impl Log<'_> {
    /// Gives the index of a new screen, which lies at `place` in the whole page.
    pub(crate) fn add_screen(&mut self, place: Bounds, image: Option<RgbaImage>) -> usize {
        let index = self.inventory.screens.len();
        self.inventory.screens.push(place);
        if let Some((keep, image)) = self.keep.as_mut().zip(image) {
            keep(index, image);
        }
        index
    }
}
