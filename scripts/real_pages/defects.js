// Defects of focus and feedback to plant in real pages, each with a sound twin. planted.js says what the pages are.

const style = (css) => `<style>${css}</style>`;
const script = (code) => `<script>addEventListener("load", () => { ${code} })</script>`;
const props = (given) => `<script>globalThis.planted = ${JSON.stringify(given)}</script>`;

/** Bootstrap's own toast, which `#submitButton` shows. */
const toast = ({ place = "top-0 end-0", look = "text-bg-dark", delay = 6000 }) =>
  `<div class="toast-container position-fixed p-3 ${place}"><div id="toast" class="toast ${look}" role="alert"><div class="toast-body">Thank you. Your message has been sent.</div></div></div>` +
  script(`submitButton.onclick = (event) => (event.preventDefault(), new bootstrap.Toast(document.getElementById("toast"), { delay: ${delay} }).show())`);

/** Bootstrap's own alert, put at a `place` of the match of a `selector`. */
const alert = (place, selector) =>
  script(`submitButton.onclick = (event) => (event.preventDefault(), document.querySelector("${selector}").insertAdjacentHTML("${place}", '<div class="alert alert-danger mt-3" role="alert">Error sending message!</div>'))`);

const longer = style("#message { height: 30rem !important }");
const leavesFocus = "<script>$.validator.setDefaults({ focusInvalid: false })</script>";
const cookies = `<div class="fixed-bottom bg-dark text-white p-5" style="height: 330px">We use cookies to count our visitors.</div>`;
const drawer = (more) => `<div class="offcanvas offcanvas-start" style="${more}"><a class="p-3" href="#">Your account</a></div>`;

/** GOV.UK's own summary of errors, which takes the focus if it is started. */
const summary = (isStarted) => script(`showSummary(${isStarted})`);

const submit = ["--click", "#submitButton"];
const validate = ["--click", "#quickForm [type=submit]"];
const toastr = ["--click", ".toastrDefaultSuccess"];
const carryOn = ["--click", "#continue"];

/**
 * Each is its page, its name, the flags, what plants the defect, what makes the twin, and what the finding's title must say.
 * For the focus, the last is the words of the elements that are concerned, since the pages have faults of their own.
 */
export const DEFECTS = [
  ["bootstrap", "No ring on the button", [], style("#submitButton:focus { box-shadow: none !important; background: #0d6efd; border-color: #0d6efd }"), "", /Nothing shows the focus/, /Submit/],
  ["bootstrap", "Fields only turn their border pale blue", [], style(".form-control:focus { box-shadow: none; border-color: #bcd4f5 } .form-floating > label { display: none }"), style(".form-floating > label { display: none }"), /hard to find|Only the caret/, /name|Email|Phone|message|example|456/i],
  ["bootstrap", "A near-white ring on the footer's links", [], style("footer.bg-dark { background: #fff !important } footer a.small.small { color: #222 !important } footer a:focus { outline: 1px solid #f1f3f5 }"), style("footer.bg-dark { background: #fff !important } footer a.small.small { color: #222 !important } footer a:focus { outline: 2px solid #0d6efd }"), /hard to find|Nothing shows/, /Privacy|Terms/],
  ["bootstrap", "A cookie bar covers the focus", [], cookies, cookies + style("html { scroll-padding-bottom: 350px } body { height: auto !important; padding-bottom: 350px }"), /hidden behind/, /Submit|Phone|Message|Privacy|Terms/],
  ["bootstrap", "A closed drawer takes the focus", [], drawer("visibility: visible"), drawer(""), /off the screen/, /Your account/],
  ["bootstrap", "An alert at the top of a long page", submit, alert("afterbegin", "main") + longer, alert("afterend", "#submitButton") + longer, /off the screen/],
  ["bootstrap", "A toast for one second", submit, toast({ delay: 1000 }), toast({}), /gone before/],
  ["bootstrap", "A pale toast in a far corner", submit, toast({ place: "top-0 end-0 mt-5", look: "border-0 shadow-none text-black-50 small mt-3" }), toast({ place: "top-0 end-0 mt-5" }), /too faint/],
  ["bootstrap", "A far toast, behind a magnifier", [...submit, "--for", "magnifier:4"], toast({}), alert("afterend", "#submitButton"), /out of view/],
  ["bootstrap", "A button that does nothing", submit, script("submitButton.onclick = (event) => event.preventDefault()"), toast({}), /Nothing shows that/],
  ["adminlte form", "No ring on a drawn box to tick", [], style(".custom-control-label::before { box-shadow: none !important; border-color: #adb5bd !important }"), style(".custom-control-input:focus ~ .custom-control-label::before { box-shadow: 0 0 0 3px #007bff !important }"), /Nothing shows the focus|hard to find/, /I agree/],
  ["adminlte form", "Only the caret in the fields", [], style("#quickForm .form-control:focus { border-color: #ced4da; box-shadow: none }"), style("#quickForm .form-control:focus { box-shadow: 0 0 0 .2rem #007bff80 }"), /Only the caret/, /Email address|Password/],
  ["adminlte form", "Errors a screen above the button", validate, style("#quickForm .card-body { padding-bottom: 1000px }") + leavesFocus, style("#quickForm .card-body { padding-bottom: 1000px }"), /off the screen/],
  ["adminlte form", "Errors that 400% zoom puts off the screen", [...validate, "--zoom", "400"], leavesFocus, "", /off the screen/],
  ["adminlte toasts", "toastr, for one second", toastr, script("Object.assign(toastr.options, { timeOut: 700, hideDuration: 200 })"), "", /gone before/],
  ["adminlte toasts", "toastr, with tunnel vision", [...toastr, "--for", "tunnel:10"], "", style("#toast-container { top: 45% !important; left: 280px !important; right: auto !important }") + script("document.querySelector('.toastrDefaultSuccess').style.cssText = 'position: fixed; left: 300px; top: 38%; z-index: 9'"), /out of view/],
  ["adminlte toasts", "AdminLTE's own toast of 750 ms", ["--click", "[data-planted]"], script("document.querySelector('.toastsDefaultAutohide').dataset.planted = ''"), script("document.querySelector('.toastsDefaultSuccess').dataset.planted = ''"), /gone before/],
  ["adminlte toasts", "A toast behind the bar", toastr, style("#toast-container { z-index: 1 !important } .main-header { position: fixed; inset: 0 0 auto; height: 150px }"), style(".main-header { position: fixed; inset: 0 0 auto; height: 150px }"), /hidden behind/],
  ["govuk", "No yellow on the links", [], style(".govuk-link:focus { background: none !important; box-shadow: none !important; color: #1a65a6 !important; text-decoration: underline !important }"), "", /Nothing shows the focus|hard to find/, /./],
  ["govuk", "No ring on the radio buttons", [], style(".govuk-radios__input:focus + .govuk-radios__label::before { border-width: 2px !important; box-shadow: none !important }"), "", /Nothing shows the focus/, /./],
  ["govuk", "A summary that does not take the focus", carryOn, summary(false), summary(true), /off the screen/],
  ["govuk", "The same, behind a magnifier and with tunnel vision", [...carryOn, "--for", "magnifier:4", "--for", "tunnel:10"], summary(false), summary(true), /off the screen/],
  ["react", "MUI's buttons without their ripple", [], props({ button: { disableRipple: true } }), props({ button: { disableRipple: true, sx: { "&.Mui-focusVisible": { outline: "2px solid #1565c0" } } } }), /Nothing shows the focus/, /^(Check|Save|Delete)/i],
  ["react", "A late error at the top of the form", ["--click", "#check"], props({ errorsAtTop: true }), "", /off the screen/],
  ["react", "MUI's snackbar, for one second", ["--click", "#snackbar"], props({ snackbar: { autoHideDuration: 1000 } }), "", /gone before/],
  ["react", "react-toastify, for one second", ["--click", "#toastify"], props({ toastifyOptions: { autoClose: 800, theme: "colored" } }), props({ toastifyOptions: { theme: "colored" } }), /gone before/],
  ["react", "sonner, pale and in a far corner", ["--click", "#sonner"], props({ sonnerOptions: { position: "top-right", style: { color: "#999", boxShadow: "none", border: 0 } } }), props({ sonnerOptions: { position: "bottom-center" } }), /too faint/],
  ["react", "A dialog that fails to open", ["--click", "#dialog"], props({ button: { name: "dead" } }), "", /Nothing shows that/],
];
