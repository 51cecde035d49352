// A list or a table that is marked {.steps} appears one item or one row at a time.
for (const step of document.querySelectorAll(".steps > li, .steps tbody tr + tr"))
  step.classList.add("fragment");
