//! What kind of device a page takes the browser for.

use serde_json::json;

use crate::protocol::Request;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Machine {
    Phone,
    Tablet,
    Computer,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Emulation {
    /// `None` is the headless browser as it is.
    pub machine: Option<Machine>,
    /// Whether the user prefers a dark colour scheme.
    pub dark: bool,
}

/// What a page in Chrome is told on this system. Chrome has frozen these strings.
const COMPUTER: (&str, &str, &str) = if cfg!(windows) {
    ("Windows NT 10.0; Win64; x64", "Win32", "Windows")
} else if cfg!(target_os = "macos") {
    ("Macintosh; Intel Mac OS X 10_15_7", "MacIntel", "macOS")
} else {
    ("X11; Linux x86_64", "Linux x86_64", "Linux")
};
const ANDROID: (&str, &str, &str) = ("Linux; Android 10; K", "Linux armv81", "Android");

impl Emulation {
    /// It has touch and no mouse, and obeys the viewport meta tag.
    pub fn is_handheld(self) -> bool {
        matches!(self.machine, Some(Machine::Phone | Machine::Tablet))
    }

    /// For each tab, and each frame from another site. `version` is the browser's major one.
    pub(crate) fn requests(self, version: &str) -> [Request<'static>; 3] {
        let (system, platform, brand) = if self.is_handheld() { ANDROID } else { COMPUTER };
        let mobile = self.machine == Some(Machine::Phone);
        let suffix = if mobile { "Mobile Safari" } else { "Safari" };
        let agent = match self.machine {
            None => json!({"userAgent": ""}),
            Some(_) => json!({
                "userAgent": format!("Mozilla/5.0 ({system}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{version}.0.0.0 {suffix}/537.36"),
                "platform": platform,
                "userAgentMetadata": {
                    "brands": [{"brand": "Chromium", "version": version}],
                    "platform": brand, "platformVersion": "", "architecture": "", "model": "", "mobile": mobile,
                },
            }),
        };
        let scheme = if self.dark { "dark" } else { "light" };
        [
            Request::SetUserAgent(agent),
            Request::SetTouch { enabled: self.is_handheld(), max_touch_points: 5 },
            Request::SetMedia {
                features: json!([{"name": "prefers-color-scheme", "value": scheme}]),
            },
        ]
    }
}
