//! Colours, type and spacing. All greys are neutral, so that they do not tint what is judged.

use eframe::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use eframe::egui::{
    self, Color32, CornerRadius, FontData, FontFamily, FontId, Frame, Margin, Stroke, TextStyle,
    vec2,
};

/// Over the picture, and on the controls.
pub const ACCENT: Color32 = Color32::from_rgb(120, 184, 255);
pub const WARNING: Color32 = Color32::from_rgb(255, 190, 110);

pub fn install(ctx: &egui::Context) {
    let first =
        InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Highest };
    let font = FontData::from_static(dejavu::sans::regular());
    ctx.add_font(FontInsert::new("DejaVu Sans", font, vec![first]));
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
        let grey = Color32::from_gray;
        visuals.panel_fill = grey(29);
        visuals.window_fill = grey(38);
        visuals.extreme_bg_color = grey(18);
        visuals.weak_text_color = Some(grey(150));
        visuals.hyperlink_color = ACCENT;
        visuals.selection.bg_fill = Color32::from_rgb(38, 72, 112);
        visuals.selection.stroke = Stroke::new(1.0, grey(250));
        visuals.slider_trailing_fill = true;
        // Blinking would keep an idle window drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = grey(215);
        widgets.noninteractive.bg_stroke.color = grey(48);
        widgets.inactive.fg_stroke.color = grey(215);
        widgets.inactive.weak_bg_fill = grey(52);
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
    let frame = Frame::popup(&ctx.global_style()).inner_margin(20).corner_radius(10);
    egui::Modal::new(egui::Id::unique(name)).frame(frame)
}
