//! Messages for the user.

use askance::text::Spelling;

const MOST: usize = 3;

pub struct Notice {
    pub text: String,
    pub is_problem: bool,
    /// By egui's clock.
    pub first_shown: Option<f64>,
}

/// The notices, and how they name options. News goes by itself; a problem stays until it is dismissed.
#[derive(Default)]
pub struct Notices(pub Vec<Notice>, pub Spelling);

impl Notices {
    pub fn news(&mut self, text: impl std::fmt::Display) {
        self.add(self.1.printable(text), false);
    }

    /// Also goes to stderr, where it can be copied from.
    pub fn problem(&mut self, text: impl std::fmt::Display) {
        use std::io::Write;
        let text = self.1.printable(text);
        if self.0.iter().all(|notice| notice.text != text) {
            let _ = writeln!(std::io::stderr(), "{text}");
            self.add(text, true);
        }
    }

    fn add(&mut self, text: String, is_problem: bool) {
        if self.0.len() == MOST {
            self.0.remove(0);
        }
        self.0.push(Notice { text, is_problem, first_shown: None });
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
