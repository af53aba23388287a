//! The part of the DevTools protocol that askance speaks.
//! See <https://chromedevtools.github.io/devtools-protocol/>.

mod notice;

use askance_collect::Clip;
pub use askance_collect::devtools::WORLD;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::notice::{Notice, Screencast, Target};
use crate::Cause;

#[derive(Debug, Serialize)]
#[serde(tag = "method", content = "params", rename_all_fields = "camelCase")]
pub enum Request<'a> {
    #[serde(rename = "Browser.getVersion")]
    Version,
    #[serde(rename = "Browser.setDownloadBehavior")]
    SetDownloads {
        behavior: &'a str,
        events_enabled: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        browser_context_id: Option<String>,
    },
    #[serde(rename = "Emulation.setDeviceMetricsOverride")]
    SetMetrics {
        width: u32,
        height: u32,
        device_scale_factor: f64,
        mobile: bool,
        scale: f64,
        screen_width: u32,
        screen_height: u32,
        screen_orientation: Value,
        dont_set_visible_size: bool,
    },
    #[serde(rename = "Emulation.setEmulatedMedia")]
    SetMedia { features: Value },
    #[serde(rename = "Emulation.setFocusEmulationEnabled")]
    KeepFocus { enabled: bool },
    #[serde(rename = "Emulation.setScrollbarsHidden")]
    HideScrollbars { hidden: bool },
    #[serde(rename = "Emulation.setTouchEmulationEnabled")]
    SetTouch { enabled: bool, max_touch_points: u8 },
    #[serde(rename = "Emulation.setUserAgentOverride")]
    SetUserAgent(Value),
    #[serde(rename = "Emulation.setVisibleSize")]
    SetVisibleSize { width: u32, height: u32 },
    #[serde(rename = "Fetch.continueRequest")]
    Continue { request_id: String },
    #[serde(rename = "Fetch.continueWithAuth")]
    LogIn { request_id: String, auth_challenge_response: Value },
    #[serde(rename = "Fetch.enable")]
    Intercept { patterns: Value, handle_auth_requests: bool },
    #[serde(rename = "Fetch.failRequest")]
    Refuse { request_id: String, error_reason: &'a str },
    #[serde(rename = "Fetch.fulfillRequest")]
    Fulfil { request_id: String, response_code: u16, response_headers: Value, body: &'a str },
    #[serde(rename = "Input.dispatchKeyEvent")]
    Key(KeyEvent),
    #[serde(rename = "Input.dispatchMouseEvent")]
    Mouse(MouseEvent),
    #[serde(rename = "Input.dispatchTouchEvent")]
    Touch { r#type: &'static str, touch_points: Vec<Value> },
    #[serde(rename = "Input.insertText")]
    InsertText { text: String },
    #[serde(rename = "Network.enable")]
    WatchNetwork { max_total_buffer_size: u32, max_post_data_size: u32 },
    #[serde(rename = "Network.setBypassServiceWorker")]
    BypassWorkers { bypass: bool },
    #[serde(rename = "Page.addScriptToEvaluateOnNewDocument")]
    AddScript { source: &'a str, world_name: &'a str, run_immediately: bool },
    #[serde(rename = "Page.bringToFront")]
    BringToFront,
    #[serde(rename = "Page.captureScreenshot")]
    Screenshot {
        #[serde(skip_serializing_if = "Option::is_none")]
        clip: Option<Clip>,
        optimize_for_speed: bool,
    },
    #[serde(rename = "Page.createIsolatedWorld")]
    CreateWorld { frame_id: &'a str, world_name: &'a str },
    #[serde(rename = "Page.enable")]
    WatchPage,
    #[serde(rename = "Page.getFrameTree")]
    FrameTree,
    #[serde(rename = "Page.getNavigationHistory")]
    History,
    #[serde(rename = "Page.handleJavaScriptDialog")]
    AnswerDialog { accept: bool, prompt_text: &'a str },
    #[serde(rename = "Page.navigate")]
    Navigate { url: &'a str },
    #[serde(rename = "Page.navigateToHistoryEntry")]
    GoTo { entry_id: i64 },
    #[serde(rename = "Page.reload")]
    Reload,
    #[serde(rename = "Page.screencastFrameAck")]
    Acknowledge { session_id: i64 },
    #[serde(rename = "Page.setInterceptFileChooserDialog")]
    InterceptFileChooser { enabled: bool, cancel: bool },
    #[serde(rename = "Page.startScreencast")]
    StartScreencast { format: &'a str, max_frames_in_flight: u32, send_last_frame: bool },
    #[serde(rename = "Page.stopScreencast")]
    StopScreencast,
    #[serde(rename = "Runtime.addBinding")]
    AddBinding { name: &'a str, execution_context_name: &'a str },
    #[serde(rename = "Runtime.callFunctionOn")]
    Call {
        function_declaration: &'a str,
        arguments: &'a [Argument],
        execution_context_id: i64,
        await_promise: bool,
        return_by_value: bool,
    },
    #[serde(rename = "Runtime.enable")]
    WatchScripts,
    #[serde(rename = "Runtime.runIfWaitingForDebugger")]
    Resume,
    #[serde(rename = "Storage.getCookies")]
    Cookies {
        #[serde(skip_serializing_if = "Option::is_none")]
        browser_context_id: Option<String>,
    },
    #[serde(rename = "Storage.setCookies")]
    SetCookies {
        cookies: Value,
        #[serde(skip_serializing_if = "Option::is_none")]
        browser_context_id: Option<String>,
    },
    #[serde(rename = "Target.closeTarget")]
    CloseTab { target_id: &'a str },
    #[serde(rename = "Target.createBrowserContext")]
    OpenContext {},
    #[serde(rename = "Target.createTarget")]
    OpenTab {
        url: &'a str,
        background: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        browser_context_id: Option<String>,
    },
    #[serde(rename = "Target.disposeBrowserContext")]
    CloseContext { browser_context_id: String },
    #[serde(rename = "Target.setAutoAttach")]
    AutoAttach { auto_attach: bool, wait_for_debugger_on_start: bool, flatten: bool },
    /// One of the collector's own.
    #[serde(untagged)]
    Other { method: &'a str, params: Value },
}

impl<'a> Request<'a> {
    /// New tabs, frames and workers are announced, and wait for [`Request::Resume`].
    pub const ATTACH_TO_ALL: Self =
        Self::AutoAttach { auto_attach: true, wait_for_debugger_on_start: true, flatten: true };
    /// Without keeping the bodies of requests or responses.
    pub const WATCH_NETWORK: Self =
        Self::WatchNetwork { max_total_buffer_size: 0, max_post_data_size: 1 };

    pub fn deny_downloads(browser_context_id: Option<String>) -> Self {
        Self::SetDownloads { behavior: "deny", events_enabled: true, browser_context_id }
    }

    pub fn world(frame_id: &'a str) -> Self {
        Self::CreateWorld { frame_id, world_name: WORLD }
    }

    pub fn call(function_declaration: &'a str, arguments: &'a [Argument], world: World) -> Self {
        Self::Call {
            function_declaration,
            arguments,
            execution_context_id: world.execution_context_id,
            await_promise: true,
            return_by_value: true,
        }
    }

    /// Of one finger, which has no place once it is lifted.
    pub fn touch(r#type: &'static str, at: Option<[f64; 2]>) -> Self {
        Self::Touch {
            r#type,
            touch_points: at.iter().map(|[x, y]| json!({"x": x, "y": y})).collect(),
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Argument {
    pub value: Value,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct KeyEvent {
    pub r#type: &'static str,
    pub modifiers: u8,
    pub key: String,
    pub code: String,
    pub windows_virtual_key_code: u8,
    pub text: String,
    pub commands: Vec<&'static str>,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MouseEvent {
    pub r#type: &'static str,
    pub x: f64,
    pub y: f64,
    pub modifiers: u8,
    pub button: &'static str,
    pub buttons: u8,
    pub click_count: u8,
    pub delta_x: f64,
    pub delta_y: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Called {
    result: Returned,
    exception_details: Option<Value>,
}

impl Called {
    pub fn value<T: DeserializeOwned>(self) -> Result<T, Cause> {
        match self.exception_details {
            Some(details) => Err(Cause::protocol(&details["exception"]["description"])),
            None => serde_json::from_value(self.result.value).map_err(Cause::protocol),
        }
    }
}

#[derive(Deserialize)]
struct Returned {
    #[serde(default)]
    value: Value,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct History {
    pub current_index: usize,
    pub entries: Vec<Entry>,
}

#[derive(Deserialize)]
pub struct Entry {
    pub id: i64,
    pub url: String,
    pub title: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Navigated {
    pub error_text: Option<String>,
    #[serde(default)]
    pub is_download: bool,
}

#[derive(Deserialize)]
pub struct Screenshot {
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct World {
    pub execution_context_id: i64,
}
