//! CSS's cursors.

use eframe::egui::CursorIcon;

pub fn named(keyword: &str) -> CursorIcon {
    match keyword {
        "none" => CursorIcon::None,
        "context-menu" => CursorIcon::ContextMenu,
        "help" => CursorIcon::Help,
        "pointer" => CursorIcon::PointingHand,
        "progress" => CursorIcon::Progress,
        "wait" => CursorIcon::Wait,
        "cell" => CursorIcon::Cell,
        "crosshair" => CursorIcon::Crosshair,
        "text" => CursorIcon::Text,
        "vertical-text" => CursorIcon::VerticalText,
        "alias" => CursorIcon::Alias,
        "copy" => CursorIcon::Copy,
        "move" => CursorIcon::Move,
        "no-drop" => CursorIcon::NoDrop,
        "not-allowed" => CursorIcon::NotAllowed,
        "grab" => CursorIcon::Grab,
        "grabbing" => CursorIcon::Grabbing,
        "all-scroll" => CursorIcon::AllScroll,
        "col-resize" => CursorIcon::ResizeColumn,
        "row-resize" => CursorIcon::ResizeRow,
        "e-resize" | "w-resize" | "ew-resize" => CursorIcon::ResizeHorizontal,
        "n-resize" | "s-resize" | "ns-resize" => CursorIcon::ResizeVertical,
        "ne-resize" | "sw-resize" | "nesw-resize" => CursorIcon::ResizeNeSw,
        "nw-resize" | "se-resize" | "nwse-resize" => CursorIcon::ResizeNwSe,
        "zoom-in" => CursorIcon::ZoomIn,
        "zoom-out" => CursorIcon::ZoomOut,
        _ => CursorIcon::Default,
    }
}
