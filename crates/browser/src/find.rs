//! Finding the user's browser.

use std::env;
use std::path::{Path, PathBuf};

use crate::{BrowserError, Cause};

const SETTING: &str = "ASKANCE_BROWSER";

const NAMES: [&str; 8] = [
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "chrome",
    "microsoft-edge",
    "microsoft-edge-stable",
    "msedge",
];

/// The browser that `ASKANCE_BROWSER` names; else the first on `PATH`, or in the usual places.
pub fn find() -> Result<PathBuf, BrowserError> {
    let found = match env::var_os(SETTING).filter(|value| !value.is_empty()).map(PathBuf::from) {
        Some(path) if path.is_file() => Ok(Path::new(".").join(path)),
        Some(name) => on_path(&name).ok_or(Cause::NoSuchBrowser(name)),
        None => (NAMES.iter().find_map(|name| on_path(Path::new(name))))
            .or_else(|| usual_places().into_iter().find(|path| path.is_file()))
            .ok_or(Cause::NoBrowser),
    };
    Ok(found?)
}

fn on_path(name: &Path) -> Option<PathBuf> {
    let mut file = name.as_os_str().to_owned();
    if name.extension().is_none() {
        file.push(env::consts::EXE_SUFFIX);
    }
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(&file))
        .find(|path| path.is_absolute() && path.is_file())
}

fn usual_places() -> Vec<PathBuf> {
    let (roots, programs): (Vec<PathBuf>, _) = if cfg!(target_os = "macos") {
        let own = env::home_dir().map(|home| home.join("Applications"));
        let programs = [
            "Google Chrome.app/Contents/MacOS/Google Chrome",
            "Chromium.app/Contents/MacOS/Chromium",
            "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
        ];
        (own.into_iter().chain(["/Applications".into()]).collect(), programs)
    } else if cfg!(windows) {
        let roots = ["LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"];
        let programs = [
            r"Google\Chrome\Application\chrome.exe",
            r"Chromium\Application\chrome.exe",
            r"Microsoft\Edge\Application\msedge.exe",
        ];
        (roots.into_iter().filter_map(env::var_os).map(PathBuf::from).collect(), programs)
    } else {
        let programs = ["google/chrome/chrome", "bin/chromium", "microsoft/msedge/msedge"];
        (["/opt", "/usr", "/snap"].map(PathBuf::from).into(), programs)
    };
    programs.iter().flat_map(|program| roots.iter().map(move |root| root.join(program))).collect()
}
