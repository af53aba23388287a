//! The bar along the top: history, the address, and files.

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{self, Align, Button, Event, Id, Key, Layout, Margin, TextEdit, Ui};

use crate::action::Action;
use crate::source::Source;

#[derive(Default)]
pub struct Toolbar {
    address: String,
    wants_focus: bool,
}

impl Toolbar {
    pub fn edit_address(&mut self) {
        self.wants_focus = true;
    }

    /// Gives an address that has been entered.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        source: &Source,
        panel_shown: bool,
        actions: &mut Vec<Action>,
    ) -> Option<String> {
        let (back, forward, reload) = match source {
            Source::Page(page) => (page.can_go_back, page.can_go_forward, true),
            Source::Still(still) => (false, false, still.path.is_some()),
        };
        let mut button = |ui: &mut Ui, button: Button, enabled: bool, hint: &str, action| {
            let hint = hint.replace("Ctrl", if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" });
            if ui.add_enabled(enabled, button).on_hover_text(hint).clicked() {
                actions.push(action);
            }
        };
        let quiet = |label| Button::new(label).frame_when_inactive(false);
        ui.horizontal(|ui| {
            button(ui, quiet("←"), back, "Back (Ctrl+[)", Action::Back);
            button(ui, quiet("→"), forward, "Forward (Ctrl+])", Action::Forward);
            button(ui, quiet("↻"), reload, "Reload (F5)", Action::Reload);
            // Laid out from the left, so that Tab goes through the controls in their order.
            const BUTTONS_WIDTH: f32 = 290.0;
            let entered = self.address(ui, source, ui.available_width() - BUTTONS_WIDTH);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                button(
                    ui,
                    Button::new("Open…"),
                    true,
                    "A picture, video, gaze recording or HTML file (Ctrl+O)",
                    Action::Open,
                );
                button(
                    ui,
                    Button::new("Save…"),
                    true,
                    "This view as a PNG (Ctrl+S saves at once)",
                    Action::SaveAs,
                );
                button(ui, quiet("Keys"), true, "F1", Action::Help);
                button(
                    ui,
                    quiet("Controls").selected(panel_shown),
                    true,
                    "Hide or show them (H)",
                    Action::Panel,
                );
            });
            entered
        })
        .inner
    }

    fn select_all(&self, ui: &Ui, id: Id) {
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        let all = CCursorRange::two(CCursor::new(0), CCursor::new(self.address.chars().count()));
        state.cursor.set_char_range(Some(all));
        state.store(ui.ctx(), id);
    }

    fn address(&mut self, ui: &mut Ui, source: &Source, width: f32) -> Option<String> {
        let id = Id::unique("address");
        let had_focus = ui.memory(|memory| memory.has_focus(id));
        if !had_focus {
            self.address = source.location();
        }
        let summoned = std::mem::take(&mut self.wants_focus);
        if summoned {
            ui.memory_mut(|memory| memory.request_focus(id));
            // A field holds no selection in its first frame, so what is typed in it would not replace.
            let is_text = |event: &Event| matches!(event, Event::Text(_) | Event::Paste(_));
            if ui.input(|input| input.events.iter().any(is_text)) {
                self.address.clear();
            }
        }
        let field = TextEdit::singleline(&mut self.address)
            .id(id)
            .hint_text("Type an address or a path, or drop or paste a picture")
            .margin(Margin::symmetric(10, 5))
            .desired_width(width);
        let field = ui.add(field);
        if (summoned || field.gained_focus()) && !field.changed() {
            self.select_all(ui, id);
        }
        // Consumed, or the page would get it too.
        let entered = (had_focus || summoned)
            && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
        (entered && !self.address.trim().is_empty()).then(|| self.address.clone())
    }
}
