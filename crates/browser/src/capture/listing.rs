//! The elements of a page that are to be judged, and where they lie in its picture.

use serde::Deserialize;
use serde_json::json;

use super::locate::{Aim, Purpose};
use super::page::Page;
use crate::{BrowserError, Cause};

/// What `listing.js` says of one.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Element {
    /// `heading`, `link`, `button`, `field`, `alert` or `element`.
    pub kind: String,
    /// Its words or its label, unless they hold a secret. Never what is typed into it.
    pub name: String,
    /// Left, top, width and height in the picture's pixels. It may lie beyond the picture.
    pub rect: [f64; 4],
    pub has_text: bool,
    /// Whether a pane that holds it has it out of view.
    pub is_scrolled_away: bool,
    /// How many elements that are shown match its selector, if it has one.
    #[serde(default)]
    pub matches: usize,
}

#[derive(Default, Deserialize)]
pub struct Listing {
    pub elements: Vec<Element>,
    /// How many were left out because something lies over them.
    pub covered: usize,
}

const ANYWHERE: Aim = Aim { purpose: Purpose::Find, scroll: None };

impl Element {
    fn moved(self, [x, y]: [f64; 2]) -> Self {
        let [left, top, width, height] = self.rect;
        Self { rect: [left + x, top + y, width, height], ..self }
    }
}

/// A match for each selector or, with none, every heading, link, button, field and alert. `scale` is
/// the picture's pixels to each of the page's.
pub fn list(page: &mut Page, selectors: &[String], scale: f64) -> Result<Listing, BrowserError> {
    let mut listing = if selectors.is_empty() { everything(page)? } else { Listing::default() };
    for selector in selectors {
        let (found, cover) = match page
            .locate(selector, Aim { purpose: Purpose::Look, scroll: None })?
        {
            Err(Cause::NotTogether(_)) => (page.locate(selector, ANYWHERE)??, None),
            // What lies at its place may only be what follows a closed menu.
            Err(cover @ Cause::Covered { .. }) => (page.locate(selector, ANYWHERE)??, Some(cover)),
            on_screen => (on_screen?, None),
        };
        let element: Option<Element> =
            page.run_in(&found.frame, "describeFound", json!([selector]))?;
        let element = element.ok_or_else(|| Cause::NoVisibleMatch(selector.clone()))?;
        listing.elements.push(cover.map_or(Ok(element.moved(found.at)), Err)?);
    }
    for element in &mut listing.elements {
        element.rect = element.rect.map(|css| css * scale);
        element.name = page.secrets.mask(&element.name).into();
    }
    Ok(listing)
}

fn everything(page: &mut Page) -> Result<Listing, BrowserError> {
    let (mut all, frames): (Listing, _) = (page.run("listElements", json!([]))?, page.frames()?);
    for frame in frames.iter().filter(|frame| frame.parent.is_some()) {
        let within = page.corner_of(frame, &frames, ANYWHERE).and_then(|corner| {
            corner.map(|at| Ok((at, page.run_in(frame, "listElements", json!([]))?))).transpose()
        });
        match within {
            Ok(Some((corner, Listing { elements, covered }))) => {
                all.elements.extend(elements.into_iter().map(|element| element.moved(corner)));
                all.covered += covered;
            }
            // Frames come and go.
            Ok(None) | Err(BrowserError { cause: Cause::Protocol(_), .. }) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(all)
}
