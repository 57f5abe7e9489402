# Reads CTest's JUnit report and prints what was skipped, what failed, and the totals. A test that
# left a GoogleTest report, results/NAME.xml, counts as the cases in it. Exits 1 if any failed.

function attribute(line, key) {
  if (!match(line, " " key "=\"[^\"]*\"")) return ""
  line = substr(line, RSTART + length(key) + 3, RLENGTH - length(key) - 4)
  gsub(/&quot;/, "\"", line)
  gsub(/&apos;/, "'", line)
  gsub(/&lt;/, "<", line)
  gsub(/&gt;/, ">", line)
  return line
}

function record(name, outcome, reason) {
  total[outcome]++
  if (outcome == "passed") return
  listed[outcome] = listed[outcome] "  " name (reason == "" ? "" : ": " reason) "\n"
}

function record_cases(report,    line, name, outcome, reason, cases) {
  while ((getline line < report) > 0) {
    if (line ~ /^ *<testcase /) {
      name = attribute(line, "classname") "." attribute(line, "name")
      outcome = attribute(line, "result") == "completed" ? "passed" : "skipped"
      reason = attribute(line, "result") == "suppressed" ? "disabled" : ""
    } else if (line ~ /^ *<failure /) {
      outcome = "failed"
    } else if (line ~ /^ *<skipped /) {
      # The message is the place, a newline, and the reason.
      split(attribute(line, "message"), message_lines, "&#x0A;")
      reason = message_lines[2]
    }
    if (line ~ /^ *(<testcase .*\/>|<\/testcase>)$/) {
      record(name, outcome, reason)
      cases++
    }
  }
  close(report)
  return cases
}

/^\t<testcase / {
  test = attribute($0, "name")
  status = attribute($0, "status")
  verdict = status == "run" ? "passed" : status == "disabled" ? "skipped" : "failed"
}

# CTest also calls a test whose program is missing skipped; that one stays a failure.
/^\t\t<skipped message="SKIP_/ { verdict = "skipped" }

/^\t<\/testcase>/ {
  failed_before = total["failed"]
  cases = record_cases(results "/" test ".xml")
  # A program can fail after its last case, as when it leaks.
  if (!cases || (verdict == "failed" && total["failed"] == failed_before)) record(test, verdict)
}

END {
  if (total["skipped"]) printf "\nSkipped:\n%s", listed["skipped"]
  if (total["failed"]) printf "\nFailed:\n%s", listed["failed"]
  printf "\n%d passed, %d failed, %d skipped\n", total["passed"], total["failed"], total["skipped"]
  exit total["failed"] > 0
}
