//! Advice in sentences.

use super::{Advice, Score};

/// "a, b or c".
fn listed(items: &[impl AsRef<str>], last_joint: &str) -> String {
    let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
    match &items[..] {
        [before @ .., last] if !before.is_empty() => {
            format!("{}{last_joint}{last}", before.join(", "))
        }
        _ => items.concat(),
    }
}

pub fn unreadable([is_hidden, is_small, is_crowded, is_faint]: [bool; 4]) -> String {
    let causes = [
        (is_hidden, "partly in the lost field"),
        (is_small, "too small"),
        (is_crowded, "crowded"),
        (is_faint, "too faint"),
    ];
    let causes: Vec<_> = causes.iter().filter(|cause| cause.0).map(|cause| cause.1).collect();
    format!(
        "its letters are {} there",
        if causes.is_empty() { "too faint".into() } else { listed(&causes, " and ") }
    )
}

/// What decides the last resort, when no remedy is enough.
#[derive(Clone, Copy)]
pub struct Setting {
    pub is_looked_at: bool,
    /// Whether all of it lies in a lost part of the field.
    pub is_lost: bool,
    pub has_letters: bool,
}

pub fn of(advice: &Advice, setting: Setting) -> String {
    // Each is rounded to its safe side.
    let remedies = [
        advice.within_deg.map(|degrees| match (degrees * 10.0).floor() / 10.0 {
            0.0 => "with the gaze on it".into(),
            degrees => format!("with the gaze within {degrees}° on this side"),
        }),
        advice.larger.map(|factor| format!("at {factor} times the size")),
        advice.stronger.map(|factor| format!("with {factor} times the contrast")),
        advice
            .clear_deg
            .map(|degrees| format!("with {}° clear round it", (degrees * 10.0).ceil() / 10.0)),
        advice.colour.as_ref().map(|colour| format!("in a colour of its own, such as {colour}")),
    ];
    let remedies: Vec<_> = remedies.into_iter().flatten().collect();
    let (failure, success) = match advice.score {
        Score::Visible => ("Not visible", "be seen"),
        Score::Readable => ("Not readable", "be read"),
        Score::StandsOut => ("Does not stand out", "stand out"),
        Score::Rank => ("Ranks too low", "rank high enough"),
    };
    let remedy = match advice.score {
        _ if !remedies.is_empty() => format!("It would {success} {}.", listed(&remedies, ", or ")),
        Score::Readable if !setting.has_letters => {
            "Give them more contrast, or make them larger.".into()
        }
        _ if setting.is_lost => {
            "No one change is enough: first move it to where the field is not lost.".into()
        }
        Score::StandsOut | Score::Rank => {
            "No one change to it is enough: make it stronger, and the rest plainer.".into()
        }
        _ if setting.is_looked_at => {
            "No one change is enough: make it both larger and stronger.".into()
        }
        _ => {
            "No one change is enough: make it both larger and stronger, and bring it nearer.".into()
        }
    };
    format!("{failure}: {}. {remedy}", advice.why)
}
