//! What a check finds. As JSON it is the format of `askance check --json`; see `docs/check.md`.

use serde::{Deserialize, Serialize};

use super::{Counts, Totals};
use crate::jobs::{Assumed, Device, Geometry, Visit};
use crate::scene::Role;
use crate::text::Spelling;
use crate::{Advice, Answer, Answers, Feature, Look, Reach, Score, Target, Viewing};

pub(super) const FORMAT: u32 = 1;

/// A gaze within this many degrees of a target is on no one side of it.
const ON_IT_DEG: f64 = 0.1;

/// What one observer makes of one input. Places are in its picture's pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Findings {
    /// The version of this layout.
    pub format: u32,
    /// [`MODEL_VERSION`](crate::MODEL_VERSION).
    pub model: u32,
    /// Its name or address.
    pub input: String,
    /// Width and height.
    pub size: [u32; 2],
    /// How it was taken to be viewed.
    pub geometry: Viewed,
    /// Whose eyes are modelled, as an [`Observer`](crate::Observer) is displayed.
    pub observer: String,
    /// Of several observers, the one that `losses` are against: `typical`, or else the first.
    pub compared_with: Option<String>,
    /// A sentence for each target that this observer does worse on.
    pub losses: Vec<String>,
    /// How a web page came to look as it did.
    pub page: Option<Visit>,
    /// As [`Judge::clutter`](crate::Judge::clutter). Of a page, that of the busiest screen that was judged.
    pub clutter: f64,
    /// In the order of each target's `from`.
    pub gazes: Vec<Gaze>,
    /// How many elements got each answer, each by its worst from any gaze.
    #[serde(default)]
    pub counts: Totals,
    /// Whether the targets were found, and not given.
    pub targets_found: bool,
    /// In the order given, or from the top.
    pub targets: Vec<Judged>,
    /// The elements that would be targets, but that the page hides on purpose.
    #[serde(default)]
    pub hidden: Vec<Named>,
    /// In the order given.
    pub rules: Vec<Ruling>,
    /// Whether every rule holds.
    pub passed: bool,
}

/// The viewing geometry of [`Findings`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Viewed {
    /// The picture's pixels per degree.
    pub ppd: f64,
    /// With the screen, if one was given.
    pub viewing: Viewing,
    /// Device pixels per CSS pixel, if they were given or the file says.
    pub scale: Option<f64>,
    /// The kind of screen.
    pub display: Option<Device>,
    /// The same, and where it came from.
    pub in_words: String,
}

impl Viewed {
    pub(crate) fn of(assumed: &Assumed, geometry: Geometry) -> Self {
        let (viewing, scale) = (assumed.settings.viewing, assumed.scale);
        // It is data, and so it is the same in every front end.
        let in_words = Spelling { quote: "", ..Spelling::FIELDS }.spell(&assumed.in_words);
        Self { ppd: viewing.ppd(), viewing, scale, display: geometry.display, in_words }
    }
}

/// One place from which the targets were judged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gaze {
    /// x and y.
    pub gaze: [f64; 2],
    /// The selector that gave it.
    pub look_at: Option<String>,
    /// The element of a page that it rests on, in words.
    pub on: Option<String>,
    /// Whether none was given, and this is the likeliest first fixation.
    pub assumed: bool,
    /// What is on the screen with it: left, top, width and height.
    pub screen: [usize; 4],
    /// That screen's clutter.
    pub clutter: f64,
    /// Whether that screen has nothing on it.
    #[serde(default)]
    pub blank: bool,
    /// [`Look::spot_deg`](crate::Look::spot_deg), unless the observer looks with the fovea.
    pub spot_deg: Option<[f64; 2]>,
    /// The left, top, width and height of what the observer's magnifier shows, if they use one.
    #[serde(default)]
    pub magnified_view: Option<[f64; 4]>,
}

/// Which element something is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Named {
    /// The name that was given, with a number after each later match. Else its words, its label or its box.
    pub name: String,
    /// Its role on a page.
    pub kind: Option<Role>,
    /// The name that was given, without any number.
    pub given: Option<String>,
    /// On a page, a selector that finds it alone in its document.
    pub selector: Option<String>,
    /// The selector of the frame that holds it, if one does.
    pub frame: Option<String>,
    /// The start of the text that it shows on a page. A field's value is never given.
    #[serde(default)]
    pub words: String,
}

/// One target of [`Findings`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Judged {
    /// Which element it is.
    #[serde(flatten)]
    pub named: Named,
    /// Left, top, width and height. Off screen, it may lie beyond the picture.
    #[serde(rename = "box")]
    pub rect: [i64; 4],
    /// Its main colour in sRGB, as the observer has it. None if it is too faint, on a photograph or off screen.
    pub colour: Option<[u8; 3]>,
    /// Each [`Reach::radius_deg`](crate::Reach::radius_deg).
    pub reach_deg: Reaches<f64>,
    /// Each [`Reach::outline`](crate::Reach::outline).
    pub reach: Reaches<Vec<[f64; 2]>>,
    /// One for each gaze.
    pub from: Vec<GazeVerdict>,
}

/// Both are none for a target that was not judged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reaches<T> {
    /// From where it is visible.
    pub visible: Option<T>,
    /// From where it is readable. None if it has no letters.
    pub readable: Option<T>,
}

/// A target's [`Verdict`](crate::Verdict) from one gaze. If it is off screen or covered, it has answers but no scores.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GazeVerdict {
    /// x and y.
    pub gaze: [f64; 2],
    /// Whether the page would have to be scrolled to show it.
    pub off_screen: bool,
    /// [`Verdict::eccentricity_deg`](crate::Verdict::eccentricity_deg).
    pub eccentricity_deg: f64,
    /// [`Verdict::visible`](crate::Verdict::visible).
    pub visible: Option<f64>,
    /// [`Verdict::readable`](crate::Verdict::readable).
    pub readable: Option<f64>,
    /// [`Verdict::readable_share`](crate::Verdict::readable_share).
    pub readable_share: Option<f64>,
    /// [`Verdict::stands_out`](crate::Verdict::stands_out).
    pub stands_out: Option<f64>,
    /// [`Verdict::stands_out_by`](crate::Verdict::stands_out_by).
    pub stands_out_by: Option<Feature>,
    /// [`Verdict::rank`](crate::Verdict::rank).
    pub rank: Option<usize>,
    /// [`Verdict::rank_of`](crate::Verdict::rank_of).
    pub rank_of: Option<usize>,
    /// [`Verdict::answers`](crate::Verdict::answers).
    #[serde(default = "unrecorded")]
    pub answers: Answers,
    /// How near the gaze must be on its present side, in degrees. Advice gives the same figures.
    #[serde(default)]
    pub within_deg: Reaches<f64>,
    /// For each score that it fails, and for text that is hard to read.
    pub advice: Vec<Advice>,
}

/// The outcome of one rule.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ruling {
    /// As given.
    pub rule: String,
    /// Whether it holds.
    pub passed: bool,
    /// How many of the targets that it is for meet it. For clutter, they count gazes.
    #[serde(default)]
    pub counts: Counts,
    /// Each way in which it does not, with the cause and the remedy.
    pub failures: Vec<String>,
    /// The index of the target and of the gaze, for each failure that has them.
    #[serde(default)]
    pub failing: Vec<[usize; 2]>,
}

/// To three decimals, and downwards, so that no score crosses 0.5.
pub(crate) fn short(value: f64) -> f64 {
    (value * 1000.0 + 1e-9).floor() / 1000.0
}

fn unrecorded() -> Answers {
    Answer::CannotTell("the findings were stored without answers".into()).into()
}

impl Findings {
    /// Whether it is a whole page that was judged screen by screen, since no gaze was given.
    pub fn has_a_gaze_for_each_screen(&self) -> bool {
        self.gazes.len() > 1 && self.gazes[0].assumed
    }
}

impl<T> Reaches<T> {
    pub(super) fn none() -> Self {
        Self { visible: None, readable: None }
    }

    pub(crate) fn map<U>(&self, change: impl Fn(&T) -> U) -> Reaches<U> {
        Reaches {
            visible: self.visible.as_ref().map(&change),
            readable: self.readable.as_ref().map(&change),
        }
    }
}

impl Reaches<Reach> {
    /// Measures both.
    pub fn of(target: &Target) -> Self {
        Self { visible: Some(target.visible_reach()), readable: target.readable_reach() }
    }
}

impl GazeVerdict {
    /// Judges a target, whose `reaches` have been measured, and gives advice.
    pub fn new(target: &Target, look: &Look, reaches: &Reaches<Reach>) -> Self {
        let verdict = target.verdict(look);
        let (advice, away) = (target.advice(look, &verdict), verdict.eccentricity_deg);
        let side = [0, 1].map(|axis| look.gaze()[axis] - target.middle()[axis]);
        let within = |score: Score, reach: &Option<Reach>, answer: &Answer| {
            let reach = reach.as_ref()?;
            let reach = if away < ON_IT_DEG { reach.radius_deg } else { reach.towards(side) };
            let advised = advice.iter().find(|it| it.score == score).and_then(|it| it.within_deg);
            // The outline is measured in a few directions, and the answer in just this one.
            Some(short(advised.unwrap_or(if *answer == Answer::Yes {
                reach.max(away)
            } else {
                reach.min(away)
            })))
        };
        Self {
            gaze: look.gaze(),
            off_screen: false,
            eccentricity_deg: short(away),
            visible: Some(short(verdict.visible)),
            readable: verdict.readable.map(short),
            readable_share: verdict.readable_share.map(short),
            stands_out: Some(short(verdict.stands_out)),
            stands_out_by: verdict.stands_out_by,
            rank: Some(verdict.rank),
            rank_of: Some(verdict.rank_of),
            within_deg: Reaches {
                visible: within(Score::Visible, &reaches.visible, &verdict.answers.visible),
                readable: within(Score::Readable, &reaches.readable, &verdict.answers.readable),
            },
            answers: verdict.answers,
            advice,
        }
    }

    /// With one answer to every question.
    pub(super) fn unscored(answer: Answer) -> Self {
        Self {
            gaze: [0.0; 2],
            off_screen: false,
            eccentricity_deg: 0.0,
            visible: None,
            readable: None,
            readable_share: None,
            stands_out: None,
            stands_out_by: None,
            rank: None,
            rank_of: None,
            answers: answer.into(),
            within_deg: Reaches::none(),
            advice: Vec::new(),
        }
    }

    /// The same in the whole picture's pixels, in which its screen starts at the row `top`.
    pub(super) fn in_picture(mut self, gaze: [f64; 2], top: f64) -> Self {
        for advice in &mut self.advice {
            advice.gaze = advice.gaze.map(|[x, y]| [x, y + top].map(short));
            (advice.within_deg, advice.clear_deg) =
                (advice.within_deg.map(short), advice.clear_deg.map(short));
        }
        Self { gaze, ..self }
    }
}
