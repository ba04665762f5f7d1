# shellcheck shell=bash
# Output is whole or absent, and goes where users expect.

set_up_once() {
  lines names main
  seq -f 'function%.0f' 100000 >many
  mkdir out
}

expect_only_the_old_output() {
  expect_eq "$(ls -A out)" result
  expect_lines out/result before
}

test_bad_input_leaves_the_output_as_it_was() {
  lines out/result before
  lines rules 'name 3foo'
  expect_error 'rules:1:' cxxremap match names names -r rules -o out/result
  expect_only_the_old_output
}

test_a_format_that_fails_to_write_leaves_the_output_as_it_was() {
  lines out/result before
  { echo :ir && record main 1 1; } >profile
  run 2 cxxremap convert profile --format extbinary -o out/result
  expect_only_the_old_output
  run 2 cxxremap convert profile --format extbinary -o -
  expect_lines stdout
}

test_running_out_of_room_leaves_the_output_as_it_was() {
  lines out/result before
  expect_error 'out/result: cannot write' bash -c 'ulimit -f 8; cxxremap symbols many -o out/result'
  expect_only_the_old_output
}

test_a_full_device_is_an_error() {
  expect_error '/dev/full: cannot write: No space left' cxxremap symbols names -o /dev/full
  expect_error '<stdout>: cannot write: No space left' bash -c 'cxxremap symbols names >/dev/full'
}

test_an_unwritable_path_is_an_error() {
  expect_error 'absent/result: cannot write: No such file' cxxremap symbols names -o absent/result
  expect_error 'out: cannot write: Is a directory' cxxremap symbols names -o out
  ln -s loop loop
  expect_error 'loop: cannot write' cxxremap symbols names -o loop
  expect_eq "$(ls -A out)" ''
}

test_a_closed_pipe_ends_the_command_without_a_crash() {
  { cxxremap symbols many 2>stderr || echo $? >status; } | head -n 1 >first
  expect_lines first function1
  expect_matches status '^(141|2)$' # 2 where the caller ignores SIGPIPE.
  expect_lacks stderr 'LLVM ERROR'
}

test_a_device_or_fifo_is_written_in_place() {
  cxxremap symbols names -o /dev/null
  [[ -c /dev/null ]]
  mkfifo fifo
  cxxremap symbols names -o fifo &
  expect_eq "$(cat fifo)" main
  wait $!
  [[ -p fifo ]]
}

test_dev_stdout_appends_where_the_shell_does() {
  lines log before
  cxxremap symbols names -o /dev/stdout >>log
  expect_lines log before main
}

test_a_link_stays_a_link_even_if_it_dangles() {
  ln -s result out/link
  cxxremap symbols many -o out/link
  cxxremap symbols names -o out/link
  [[ -L out/link ]]
  expect_lines out/result main
}

test_a_file_keeps_its_permissions_and_a_new_one_follows_umask() {
  umask 027
  cxxremap symbols names -o out/result
  expect_eq "$(stat -c %a out/result)" 640
  chmod 604 out/result
  cxxremap symbols names -o out/result
  expect_eq "$(stat -c %a out/result)" 604
}

test_a_file_that_would_get_the_same_bytes_keeps_its_time() {
  { echo :ir && record main 1 1; } >profile
  cxxremap convert profile --format indexed -o out/result
  touch -d 2001-01-01 out/result
  cxxremap convert profile --format indexed -o out/result
  [[ out/result -ot names ]]
  expect_eq "$(ls -A out)" result
  { echo :ir && record main 1 2; } >profile
  cxxremap convert profile --format indexed -o out/result
  [[ ! out/result -ot names ]]
}

test_a_folder_may_have_blanks_and_percent_signs() {
  mkdir 'feature%2F x'
  cxxremap symbols names -o 'feature%2F x/100%'
  expect_lines 'feature%2F x/100%' main
}

test_no_output_replaces_an_input() {
  { echo :ir && record main 1 1; } >profile
  lines rules 'rename a b'
  ln -s names link
  cat names profile rules >before
  local words
  for words in 'convert profile --to names -o names' 'convert profile --from link -o ./names' \
    'convert profile -r rules -o rules' 'convert profile --to profile -o profile' \
    'check profile --to names --html profile' 'match names many -o link' 'symbols profile -o profile' \
    'infer profile names -o profile' 'rename main -r rules -o rules' 'flags profile -r rules -o profile' \
    'symbols - -o names'; do
    # shellcheck disable=SC2086  # It is a list.
    expect_error 'is an input, which' cxxremap $words <names
  done
  expect_same <(cat names profile rules) before
}

test_a_closed_stream_is_not_taken_by_a_file() {
  { echo :ir && record main 1 1; } >profile
  cxxremap convert profile --format indexed -o expected
  cxxremap convert profile --format indexed -o result 2>&-
  cmp result expected
  cxxremap convert profile --format indexed -o result <&- >&- 2>&-
  cmp result expected
  expect_error '<stdout>: cannot write' bash -c 'cxxremap symbols names >&-'
  expect_error '<stdin>: Bad file descriptor' bash -c 'cxxremap symbols - <&-'
}

test_bolt_yaml_needs_no_last_line_end() {
  printf '%s\n' --- header: '  profile-version: 1' functions: '  - name: main' ... >whole
  head -c -1 whole >unended
  run 0 cxxremap convert unended -o result
  expect_same result whole
}
