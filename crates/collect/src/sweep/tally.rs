//! Putting the stops of all a page's documents together into one inventory.

use std::collections::HashMap;

use askance_scene::Bounds;
use askance_scene::inventory::*;

use super::stop::{About, Ended, Measured, Missed, Text, Thing};
use crate::view::{Named, View};

pub struct Tally {
    inventory: Inventory,
    screen: Bounds,
    /// The index of each passage, by the numbers of its document and its item.
    passages: HashMap<[usize; 2], usize>,
    /// The index of each link, by its document and its selector.
    links: HashMap<(usize, String), usize>,
    sets: HashMap<String, usize>,
}

impl Tally {
    /// It adds to what the steps have left in an `inventory`.
    pub fn new(inventory: Inventory, page: &View) -> Self {
        Self {
            inventory: Inventory {
                scale: page.scale,
                first_screen: inventory.screens.len(),
                ..inventory
            },
            screen: page.window,
            passages: HashMap::new(),
            links: HashMap::new(),
            sets: HashMap::new(),
        }
    }

    pub fn scale(&self) -> f64 {
        self.inventory.scale
    }

    /// Gives its index. What is added next is on it.
    pub fn add_screen(&mut self, view: &View) -> usize {
        self.inventory.screens.push(self.screen.moved(view.corner));
        self.last_screen()
    }

    fn last_screen(&self) -> usize {
        self.inventory.screens.len().saturating_sub(1)
    }

    pub fn add(
        &mut self,
        Thing { number, identity, about, .. }: Thing,
        measured: Measured,
        view: &View,
    ) {
        let shown = || measured.iter().filter(|it| !it.paints.is_empty());
        let Some(bounds) = shown().map(|it| it.bounds).reduce(Bounds::joined) else { return };
        let paint = shown().map(|it| it.paints[0]).next().unwrap_or_default();
        let identity = view.identity(identity, bounds, self.last_screen());
        let control =
            |identity, sign, opacity, styling| Control { identity, sign, paint, opacity, styling };
        match about {
            About::Text(text) => {
                self.add_text([view.document, number], identity, *text, measured, view)
            }
            About::Icon { opacity, styling, .. } => {
                self.inventory.controls.push(control(identity, Sign::Icon, opacity, styling))
            }
            About::Field { opacity, styling, .. } => {
                self.inventory.controls.push(control(identity, Sign::Edge, opacity, Some(styling)))
            }
            About::Swatch { colour, set, label, is_key } => {
                let next = self.sets.len();
                let set = [view.document, *self.sets.entry(set).or_insert(next)];
                self.inventory.swatches.push(Swatch {
                    identity: Identity { text: label, ..identity },
                    colour,
                    set,
                    is_key,
                });
            }
        }
    }

    fn add_text(
        &mut self,
        key: [usize; 2],
        identity: Identity,
        text: Text,
        measured: Measured,
        view: &View,
    ) {
        let Text { style, words, is_silent, link, .. } = text;
        let screen = identity.screen;
        let texts = words.into_iter().chain(std::iter::repeat(String::new()));
        let all = measured.into_iter().zip(texts).filter(|(found, _)| !found.paints.is_empty());
        let words: Vec<_> = all
            .map(|(found, text)| Word {
                text,
                bounds: found.bounds.moved(view.corner),
                screen,
                paints: found.paints,
            })
            .collect();
        // What is hidden from both the eye and screen readers is hidden on purpose.
        if is_silent
            && words.iter().flat_map(|word| &word.paints).all(|it| it.foreground == it.background)
        {
            self.inventory.exempt += 1;
            return;
        }
        let Inventory { passages, links, .. } = &mut self.inventory;
        if let Some(link) = link {
            let paint = words[0].paints[0].faded(style.alpha);
            let (around, has_cue) = (
                mixed(paint.background, link.around, link.around_alpha * style.opacity),
                link.has_cue,
            );
            let index = *self
                .links
                .entry((view.document, link.link.selector.clone()))
                .or_insert(links.len());
            if index == links.len() {
                let Named { selector, text, traits } = link.link;
                let traits = view.inherited(traits);
                links.push(Link {
                    identity: Identity { selector, text, traits, ..identity.clone() },
                    has_cue,
                    paint,
                    around,
                });
            }
        }
        let index = *self.passages.entry(key).or_insert(passages.len());
        match passages.get_mut(index) {
            Some(passage) => {
                passage.identity.bounds = passage.identity.bounds.joined(identity.bounds);
                passage.words.extend(words);
            }
            None => passages.push(Passage { identity, style, words }),
        }
    }

    pub fn add_unmeasured(&mut self, missed: Vec<Missed>, view: &View) {
        for Missed { identity, kind, bounds, why } in missed {
            let aspects = match kind.as_str() {
                "icon" | "field" => vec![Aspect::Controls],
                "swatch" => vec![Aspect::Cues],
                _ => vec![Aspect::TextColour, Aspect::TextSize],
            };
            let identity = view.identity(identity, view.on_screen(bounds), self.last_screen());
            self.inventory.unmeasured.push(Unmeasured { identity, aspects, why });
        }
    }

    /// Lists a frame whose document could not be read.
    pub fn add_unread(&mut self, view: &View) {
        let Some((owner, frame)) = view.frame.clone() else { return };
        self.inventory.unmeasured.push(Unmeasured {
            identity: Identity { frame, ..view.identity(owner, view.window, self.last_screen()) },
            aspects: vec![Aspect::TextColour, Aspect::TextSize, Aspect::Controls, Aspect::Cues],
            why: "it is a frame that did not load, or could not be read".into(),
        });
    }

    /// Ends one document, and says whether it was cut.
    pub fn end(&mut self, ended: Ended, mut view: View) -> bool {
        view.set_corner(ended.corner);
        self.add_unmeasured(ended.unmeasured, &view);
        self.inventory.exempt += ended.exempt;
        ended.is_cut
    }

    pub fn finish(self) -> Inventory {
        self.inventory
    }
}
