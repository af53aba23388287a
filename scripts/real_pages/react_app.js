// A small React app of MUI's components, with two libraries of toasts. planted.js bundles it, and sets `globalThis.planted`.

import { Button, Checkbox, Dialog, DialogTitle, FormControlLabel, Snackbar, Stack, TextField } from "@mui/material";
import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";
import { toast as toastify, ToastContainer } from "react-toastify";
import { toast as sonner, Toaster } from "sonner";

const SAVED = "Your delivery address has been saved";

function App() {
  const { snackbar, toastifyOptions, sonnerOptions, button, errorsAtTop } = globalThis.planted ?? {};
  const [shown, show] = useState("");
  const error = shown === "error" && "Enter a postcode, such as LS1 4AP";
  const pressed = (id, label, onClick) => h(Button, { id, variant: "outlined", onClick, ...button }, label);
  return h(
    Stack,
    { spacing: 3, sx: { width: 360, m: 4 } },
    errorsAtTop && error && h("p", { role: "alert", style: { color: "#b00020" } }, error),
    ...Array.from({ length: 14 }, (_, line) => h(TextField, { key: line, label: `Address line ${line + 1}` })),
    h(TextField, { id: "postcode", label: "Postcode", error: !errorsAtTop && !!error, helperText: !errorsAtTop && error }),
    h(FormControlLabel, { control: h(Checkbox), label: "Leave it with a neighbour" }),
    pressed("check", "Check", () => setTimeout(show, 300, "error")),
    pressed("snackbar", "Save", () => show("snackbar")),
    pressed("toastify", "Save and print", () => toastify.success(SAVED, toastifyOptions)),
    pressed("sonner", "Save and close", () => sonner(SAVED, sonnerOptions)),
    pressed("dialog", "Delete", () => button?.name !== "dead" && show("dialog")),
    h(Snackbar, { open: shown === "snackbar", message: SAVED, onClose: () => show(""), autoHideDuration: 6000, ...snackbar }),
    h(Dialog, { open: shown === "dialog" }, h(DialogTitle, null, "Delete this address?"), h(Button, null, "Yes")),
    h(ToastContainer),
    h(Toaster),
  );
}

createRoot(document.getElementById("root")).render(h(App));
