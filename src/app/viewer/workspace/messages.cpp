#include "app/viewer/workspace/messages.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/math/scalar.h"

namespace twinray::viewer {

double Notice::seconds_left() const {
  if (is_dismissed) return 0;
  if (severity == Severity::error) return infinity;
  return max((severity == Severity::info ? 4 : 10) - age.seconds(), 0.0);
}

void Notices::add(Severity severity, std::string text) {
  constexpr size_t max_notices = 200;
  // In the window, advice on `render`'s flags would only mislead.
  if (const size_t advice = text.rfind("; "); advice != std::string::npos &&
                                              text.find(" --", advice) != std::string::npos &&
                                              text.find(" pip ", advice) == std::string::npos)
    text.resize(advice);
  if (severity != Severity::info &&
      std::ranges::any_of(notices_, [&](const Notice& old) { return old.text == text && old.seconds_left() > 0; })) {
    return;
  }
  switch (severity) {
    case Severity::info: reporter_.say(text); break;
    case Severity::warning: print_warning(text); break;
    case Severity::error: print_error(text); break;
  }
  notices_.push_back({severity, std::move(text)});
  if (notices_.size() > max_notices) notices_.pop_front();
}

void Notices::add_failure(std::string_view lead, const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::bad_alloc&) {
    add(Severity::error, fmt::format("{}: out of memory on the host", lead));
  } catch (const std::exception& cause) {
    add(Severity::error, fmt::format("{}: {}", lead, cause.what()));
  }
}

void Notices::dismiss_errors() {
  for (Notice& notice : notices_) notice.is_dismissed = notice.is_dismissed || notice.severity == Severity::error;
}

void Prompts::answer(size_t index) {
  const Task action = std::move(questions.front().answers.at(index).action);
  questions.pop_front();
  if (action) action();
}

void Prompts::answer_with_file(std::filesystem::path path) {
  FileQuestion asked = std::exchange(file_question, std::nullopt).value();
  if (asked.is_for_saving && !path.has_extension()) path += asked.extensions.front();
  std::error_code ignored;
  if (!asked.is_for_saving || !asked.confirms_replacing || !exists(path, ignored)) return asked.on_answer(path);

  asked.suggestion = path;
  questions.push_back({"Replace the file?",
                       fmt::format("{} already exists.", path.filename().string()),
                       {{"Replace", [asked] { asked.on_answer(asked.suggestion); }},
                        {"Cancel", [this, asked] { file_question = asked; }}}});
}

}  // namespace twinray::viewer
