//! Colours, type and spacing. All greys are neutral, so that they do not tint what is judged.

use eframe::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use eframe::egui::{
    self, Color32, CornerRadius, FontData, FontFamily, FontId, Frame, Margin, Stroke, TextStyle,
    Theme, vec2,
};

pub const ACCENT: Color32 = Color32::from_rgb(120, 184, 255);
pub const WARNING: Color32 = Color32::from_rgb(255, 190, 110);
pub const STAGE: Color32 = Color32::from_gray(18);
pub const RAISED: Color32 = Color32::from_gray(38);

pub fn install(ctx: &egui::Context) {
    let first =
        InsertFontFamily { family: FontFamily::Proportional, priority: FontPriority::Highest };
    let font = FontData::from_static(dejavu::sans::regular());
    ctx.add_font(FontInsert::new("DejaVu Sans", font, vec![first]));
    ctx.set_theme(Theme::Dark);
    // Those keys zoom the picture.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.style_mut_of(Theme::Dark, |style| {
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
        visuals.panel_fill = Color32::from_gray(29);
        visuals.window_fill = RAISED;
        visuals.extreme_bg_color = STAGE;
        visuals.weak_text_color = Some(Color32::from_gray(150));
        visuals.selection.bg_fill = Color32::from_rgb(38, 72, 112);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_gray(250));
        visuals.slider_trailing_fill = true;
        // Blinking would keep an idle window drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = Color32::from_gray(215);
        widgets.noninteractive.bg_stroke.color = Color32::from_gray(48);
        widgets.inactive.fg_stroke.color = Color32::from_gray(215);
        widgets.inactive.weak_bg_fill = Color32::from_gray(52);
        widgets.active.bg_stroke.color = ACCENT;
        for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            state.corner_radius = CornerRadius::same(5);
        }
    });
}

pub fn bar(ui: &egui::Ui, vertical_margin: i8) -> Frame {
    Frame::side_top_panel(ui.style()).inner_margin(Margin::symmetric(14, vertical_margin))
}

pub fn modal(ctx: &egui::Context, name: &str) -> egui::Modal {
    let frame = Frame::popup(&ctx.global_style()).inner_margin(20).corner_radius(10);
    egui::Modal::new(egui::Id::unique(name)).frame(frame)
}
