# shellcheck shell=bash
# shellcheck disable=SC2016  # Each $ in single quotes is JavaScript's.
# The page of `check --html`, in a real browser.

# browse PAGE SCRIPT: runs the script after the page's own. What it passes to say() goes to `said`.
browse() {
  local as_root=()
  ((EUID != 0)) || as_root=(--no-sandbox)
  cat "$1" - >driven.html <<EOF
<pre id="said">
</pre><script>
const say = (text) => document.querySelector("#said").append("said " + text + "\n");
const names = () => [...document.querySelectorAll("#names td.code")].map((td) => td.firstChild.data);
function enter(selector, value) {
  document.querySelector(selector).value = value;
  document.querySelector(selector).dispatchEvent(new Event("input", {bubbles: true}));
}
$2
</script>
EOF
  # Chromium's socket lives in TMPDIR, whose path must be short.
  HOME=$PWD TMPDIR=/tmp chromium --headless "${as_root[@]}" --disable-gpu --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$PWD/browser" \
    --dump-dom "file://$PWD/driven.html" 2>browser.log >dom || fail "$(cat browser.log)"
  sed -nE 's/^(<pre id="said">)?said //p' dom | sed 's/&lt;/</g; s/&gt;/>/g' >said
}

test_the_page_draws_the_outcomes_and_needs_no_other_file() {
  { echo :ir && record main 1 25 && record cup 1 50 && record gone 1 25; } >old
  lines new main mug
  lines rules 'rename cup mug'
  run 0 cxxremap check old --to new -r rules --html page.html
  expect_matches stdout '^75.00% '
  local reference
  for reference in src= href= 'url(' @import; do expect_lacks page.html "$reference"; done
  browse page.html '
    say($("h1").textContent);
    const bar = $("#bars .bar");
    for (const part of bar.children) say(part.title + " " + Math.round(4 * part.offsetWidth / bar.offsetWidth));
    say($("#rules .code").textContent);
    bar.lastChild.click();
    say(names());'
  expect_lines said '75.00% of the profile fits, judging by names alone' 'unchanged: 25.00% 1' 'renamed: 50.00% 2' \
    'not found: 25.00% 1' 'rename cup mug' gone
}

test_the_table_searches_and_sorts_all_names_but_shows_a_page_of_them() {
  { echo :ir && seq 5000 | awk '{ print "f" $1 "\n1\n1\n" $1 "\n" }'; } >old
  cxxremap check old --to old --html page.html
  browse page.html '
    say($("#shown").textContent + " " + names()[0]);
    $("#more").click();
    say(names().length);
    enter("#search", "F432");
    say(names().length);
    $("[data-column=\"3\"] button").click();
    say(names().slice(0, 2));
    $("[data-column=\"3\"] button").click();
    say(names()[0]);
    enter("#search", "f.*(");
    say($("#shown").textContent);'
  expect_lines said '100 of 5,000 f5000' 200 11 f432,f4320 f4329 '0 of 0'
}

test_names_stay_text() {
  {
    echo :ir
    record '</script>.cc;f' 1 3
    record '<!--<script><img>.cc;f' 1 2
    record _Zlt3CupS_ 1 1 # operator<(Cup, Cup)
  } >'<b>old'
  lines new main
  cxxremap check '<b>old' --to new --html page.html
  browse page.html '
    names().forEach((name) => say(name));
    say($("#subject").textContent);
    say(document.images.length);'
  expect_lines said '</script>.cc;f' '<!--<script><img>.cc;f' 'operator<(Cup, Cup)' \
    '<b>old against new' 0
}

test_the_page_shows_a_chosen_functions_blocks_before_and_after() {
  cp "$ROOT/testdata/meter/meter.cc" '<b>.cc'
  "$CLANGXX" -O2 -fprofile-generate -fuse-ld=lld '<b>.cc' -o old
  LLVM_PROFILE_FILE=old.profraw ./old
  jq -n --arg cxx "$CLANGXX" '[{directory: ".", file: "<b>.cc", arguments: [$cxx, "-O2", "<b>.cc"]}]' >commands.json
  cxxremap outline commands.json -o old.outline
  cxxremap outline commands.json --extra-arg=-DEDITED -o new.outline
  cxxremap check old.profraw --from old.outline --to new.outline --html page.html
  browse page.html '
    say($("h1").textContent.split(", ")[1]);
    $("#function").value = "Smooth(long)";
    $("#function").dispatchEvent(new Event("change"));
    for (const side of $("#sides").children) {
      const blocks = [...side.querySelectorAll("tr")];
      say(side.children[1].textContent + " " + blocks.map((block) => block.cells[2].textContent).join(" "));
    }
    say($("#sides td").textContent.split(":")[0]);'
  expect_lines said '100.00% with estimates' 'Filter(long) 4,000 800 4,000' 'Smooth(long) 4,000 800 4,000' '<b>.cc'
}
