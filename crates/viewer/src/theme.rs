//! Colours, type and spacing. All greys are neutral, so that they do not tint what is judged.

use eframe::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use eframe::egui::{
    self, Color32, CornerRadius, FontData, FontFamily, FontId, Frame, Margin, Stroke, TextStyle,
    vec2,
};

/// Over the picture, and on dark controls.
pub const ACCENT: Color32 = Color32::from_rgb(120, 184, 255);
pub const WARNING: Color32 = Color32::from_rgb(255, 190, 110);

pub fn install(ctx: &egui::Context) {
    let first =
        InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Highest };
    // The web is sent no other font.
    let last = InsertFontFamily { family: FontFamily::Monospace, priority: FontPriority::Lowest };
    let font = FontData::from_static(dejavu::sans::regular());
    ctx.add_font(FontInsert::new("DejaVu Sans", font, vec![first, last]));
    // Those keys zoom the picture.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.all_styles_mut(|style| {
        for (kind, size) in [
            (TextStyle::Heading, 17.0),
            (TextStyle::Body, 13.0),
            (TextStyle::Button, 13.0),
            (TextStyle::Small, 11.0),
        ] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(9.0, 4.0);
        style.spacing.interact_size.y = 24.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        let is_dark = visuals.dark_mode;
        let either = |dark, light| if is_dark { dark } else { light };
        let grey = |dark, light| either(Color32::from_gray(dark), Color32::from_gray(light));
        visuals.panel_fill = grey(29, 246);
        visuals.window_fill = grey(38, 252);
        visuals.extreme_bg_color = grey(18, 222);
        visuals.weak_text_color = Some(grey(150, 96));
        visuals.hyperlink_color = either(ACCENT, Color32::from_rgb(10, 86, 176));
        visuals.selection.bg_fill =
            either(Color32::from_rgb(38, 72, 112), Color32::from_rgb(176, 210, 250));
        visuals.selection.stroke = Stroke::new(1.0, grey(250, 10));
        visuals.slider_trailing_fill = true;
        // Blinking would keep an idle window drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = grey(215, 30);
        widgets.noninteractive.bg_stroke.color = grey(48, 208);
        widgets.inactive.fg_stroke.color = grey(215, 30);
        widgets.inactive.weak_bg_fill = grey(52, 224);
        if !is_dark {
            widgets.inactive.bg_fill = Color32::from_gray(204);
        }
        widgets.active.bg_stroke.color = visuals.hyperlink_color;
        for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            state.corner_radius = CornerRadius::same(5);
        }
    });
}

pub fn bar(ui: &egui::Ui, vertical_margin: i8) -> Frame {
    Frame::side_top_panel(ui.style()).inner_margin(Margin::symmetric(14, vertical_margin))
}

pub fn stage(ui: &egui::Ui) -> egui::CentralPanel {
    egui::CentralPanel::no_frame().frame(Frame::NONE.fill(ui.visuals().extreme_bg_color))
}

pub fn modal(ctx: &egui::Context, name: &str) -> egui::Modal {
    let frame = Frame::popup(&ctx.global_style()).inner_margin(modal_margin(ctx)).corner_radius(10);
    egui::Modal::new(egui::Id::unique(name)).frame(frame)
}

/// As a phone is. A desktop's window cannot be made so.
pub fn is_narrow(ctx: &egui::Context) -> bool {
    ctx.content_rect().width() < 640.0
}

fn modal_margin(ctx: &egui::Context) -> i8 {
    if is_narrow(ctx) { 10 } else { 20 }
}

/// The most that a dialog's contents can have.
pub fn modal_width(ctx: &egui::Context) -> f32 {
    ctx.content_rect().width() - 2.0 * f32::from(modal_margin(ctx)) - 12.0
}
