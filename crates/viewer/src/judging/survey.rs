//! What is asked of a picture or a page's frame, and the answers.

use std::sync::Arc;

use anyhow::Result;
use askance::figures::heat;
use askance::live::{self, Area};
use askance::{Layout, Look, Picture, Settings};
use image::RgbaImage;

use super::Map;

#[derive(Clone, Copy)]
pub struct Question {
    pub gaze: [f64; 2],
    /// Whether the gaze is meant, so that attention starts from it.
    pub is_held: bool,
    pub map: Option<Map>,
    pub element_at: Option<[f64; 2]>,
    pub target: Option<Area>,
}

#[derive(Clone)]
pub struct Answer {
    /// Each with whether it can be read.
    pub letters: Vec<(Area, bool)>,
    pub heat: Option<Arc<Heat>>,
    pub element: Option<Area>,
    pub verdict: Option<Verdict>,
}

pub struct Heat {
    pub title: String,
    pub image: RgbaImage,
}

#[derive(Clone, Default)]
pub struct Verdict {
    pub area: Area,
    /// The verdict or what stands in its way, a line each, and then any advice.
    pub lines: [Vec<String>; 2],
    pub in_short: String,
    /// Of the places from which it is visible, and readable.
    pub outlines: [Vec<[f64; 2]>; 2],
}

/// A map, and the gaze that it is for.
type MapFrom = (Map, Option<[f64; 2]>);

pub struct Survey {
    live: live::Survey,
    heat: Option<(MapFrom, Arc<Heat>)>,
}

impl Survey {
    pub fn new(pixels: &RgbaImage, settings: &Settings) -> Result<Self> {
        let (width, height) = (pixels.width() as usize, pixels.height() as usize);
        let picture = Picture::new(pixels, width, height, Layout::Rgba)?;
        Ok(Self { live: live::Survey::new(&picture, settings)?, heat: None })
    }

    pub fn answer(&mut self, question: Question) -> Result<Answer> {
        let look = self.live.judge().look(question.gaze)?;
        let (letters, heat) = match question.map {
            Some(Map::Legibility) => (self.live.letters(&look), None),
            Some(map) => {
                let gaze = (map == Map::Attention && question.is_held).then_some(question.gaze);
                (Vec::new(), Some(self.heat(map, gaze)?))
            }
            None => (Vec::new(), None),
        };
        let element = question.element_at.and_then(|at| self.live.element_at(at));
        let verdict = question.target.map(|target| self.verdict(target, &look));
        Ok(Answer { letters, heat, element, verdict })
    }

    fn heat(&mut self, map: Map, gaze: Option<[f64; 2]>) -> Result<Arc<Heat>> {
        if let Some((_, heat)) = self.heat.as_ref().filter(|heat| heat.0 == (map, gaze)) {
            return Ok(heat.clone());
        }
        let judge = self.live.judge();
        let image =
            if map == Map::Clutter { heat::clutter(judge) } else { heat::attention(judge, gaze)? };
        let title = match gaze {
            _ if map == Map::Clutter => format!("Clutter: {:.0} of 100", judge.clutter()),
            Some(_) => "Where people look next, from the cross".into(),
            None => "Where people look first. Pin the gaze for where they look next".into(),
        };
        Ok(self.heat.insert(((map, gaze), Arc::new(Heat { title, image }))).1.clone())
    }

    fn verdict(&mut self, area: Area, look: &Look) -> Verdict {
        let Ok(described) = self.live.describe(area, look) else {
            let in_short = "The box holds nothing but background.".to_owned();
            let lines = [vec![in_short.clone()], Vec::new()];
            return Verdict { area, lines, in_short, ..Verdict::default() };
        };
        let lines: Vec<_> =
            described.words.iter().map(|(heading, cell)| format!("{heading}: {cell}")).collect();
        let outlines = [described.reach.visible, described.reach.readable];
        Verdict {
            area,
            in_short: lines[1..3].join("    "),
            lines: [lines, described.remarks],
            outlines: outlines.map(Option::unwrap_or_default),
        }
    }
}
