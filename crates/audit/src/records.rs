//! What was measured of each Tab stop and each step, whether or not it is a finding. As JSON it is part of the format of
//! `askance audit --json`.

use askance_scene::interaction::{MessageKind, Response};
use serde::{Deserialize, Serialize};

/// One stop of the Tab key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PathStop {
    /// As in a [`Problem`](crate::Problem).
    pub selector: String,
    /// Likewise.
    pub frame: Option<String>,
    /// Likewise.
    pub text: String,
    /// Likewise.
    #[serde(rename = "box")]
    pub rect: [i64; 4],
    /// From the stop before. None for the first, and if the page scrolled.
    pub jump_deg: Option<f64>,
    /// Its indicator's contrast over the least that a young adult can see, from where it was judged.
    pub times_threshold: f64,
    /// The observers whose visual field the jump leaves, so that they have to search for it. That is no finding.
    pub lost_by: Vec<String>,
}

/// One step, and what followed it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Feedback {
    /// Its place among all the steps, from 1.
    pub step: usize,
    /// What was done, such as `clicking “Save”`.
    pub action: String,
    /// Of what was used, as in a [`Problem`](crate::Problem).
    pub selector: String,
    /// Likewise.
    pub frame: Option<String>,
    /// What the page did.
    pub response: Response,
    /// In the order in which they appeared.
    pub messages: Vec<MessageSeen>,
}

/// One message, and what each observer had of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MessageSeen {
    /// As in a [`Problem`](crate::Problem).
    pub selector: String,
    /// Likewise.
    pub frame: Option<String>,
    /// Likewise.
    pub text: String,
    /// What its markup says that it is.
    pub kind: MessageKind,
    /// Whether it was in the window, with nothing over it.
    pub on_screen: bool,
    /// From the gaze to its nearest edge, in CSS pixels.
    pub distance_px: f64,
    /// For how many seconds it was shown. None if it was still there once it could have been read.
    pub gone_after_s: Option<f64>,
    /// How many seconds it takes to read.
    pub needs_s: f64,
    /// It is empty if it was not on the screen, or went before it could be pictured.
    pub observers: Vec<SeenBy>,
}

/// What one observer had of a message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SeenBy {
    /// Their name.
    pub observer: String,
    /// Whether any of it was in their visual field, and in their magnifier's view.
    pub in_view: bool,
    /// Its contrast over the least that they can see there. It is noticed from 2.
    pub times_threshold: f64,
}
