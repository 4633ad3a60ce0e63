const buttons = [...document.querySelectorAll("nav button")];
const search = document.getElementById("search");
const items = [...document.querySelectorAll("[data-methods]")].map((element) => ({
  element,
  methods: JSON.parse(element.dataset.methods),
  text: element.textContent.toLowerCase(),
}));
let method = "";

function filter() {
  const query = search.value.trim().toLowerCase();
  for (const { element, methods, text } of items) {
    element.hidden = (method !== "" && !methods.includes(method)) || !text.includes(query);
  }
  for (const button of buttons) button.setAttribute("aria-pressed", button.dataset.method === method);
  document.querySelector("output").value = document.querySelectorAll("article:not([hidden])").length;
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    method = button.dataset.method;
    filter();
  });
}
search.addEventListener("input", filter);
for (const [id, name] of [["changed-only", "changed-only"], ["labels", "with-labels"]]) {
  const box = document.getElementById(id);
  box.addEventListener("change", () => document.body.classList.toggle(name, box.checked));
}
