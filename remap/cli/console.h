// What a command says on standard error. Results go through remap/support/output.h.

#ifndef REMAP_CLI_CONSOLE_H_
#define REMAP_CLI_CONSOLE_H_

#include <string>
#include <string_view>
#include <vector>

namespace cxxremap {

// Writes the text as it is.
void Say(std::string_view text);

// Writes "warning: MESSAGE" on a line.
void Warn(std::string_view message);
void WarnEach(const std::vector<std::string>& messages);

// Names the step that begins now, such as "reading a.profdata". On a terminal, once the command has
// run for a second, one line shows the step and the time.
void ShowProgress(std::string step);

// Erases that line until the next step. Call it before writing to standard output.
void HideProgress();

}  // namespace cxxremap

#endif  // REMAP_CLI_CONSOLE_H_
