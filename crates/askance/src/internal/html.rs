//! What the reports share. Each is one web page that holds its own pictures, and has no scripts.

pub mod marks;
pub mod moment;
pub mod pictures;

use anyhow::Result;
use minijinja::Environment;
use minijinja::value::{Serde, Value};

/// Whether a file that starts so is a report. The second form is that of earlier releases.
pub fn is_report(start: &str) -> bool {
    ["<meta name=\"generator\" content=\"askance ", "<title>What can be seen and read: "]
        .iter()
        .any(|line| start.contains(&format!("<link rel=\"icon\" href=\"data:,\">\n{line}")))
}

/// The address that holds a PNG or a JPEG file.
pub fn data_url(file: &[u8]) -> String {
    let kind = if file.starts_with(b"\x89PNG") { "png" } else { "jpeg" };
    format!("data:image/{kind};base64,{}", base64_simd::STANDARD.encode_to_string(file))
}

/// Fills in a `template`, which may use the macros of `html/parts.html`. Text from the `context` is escaped.
pub fn render(template: &str, context: &serde_json::Value) -> Result<String> {
    let mut environment = Environment::new();
    environment.add_global("version", env!("CARGO_PKG_VERSION"));
    environment.add_global("style", Value::from_safe_string(include_str!("html/style.css").into()));
    let source = [include_str!("html/parts.html"), template].concat();
    // The name's ending turns escaping on.
    Ok(environment.render_named_str("report.html", &source, Serde(context))?)
}
