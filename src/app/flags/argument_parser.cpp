#include "app/flags/argument_parser.h"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <sstream>
#include <utility>

#include "base/error.h"

namespace twinray {

Flag Flag::required() { return Flag(option_->required()); }

Flag Flag::at_most_once() { return Flag(option_->multi_option_policy(CLI::MultiOptionPolicy::Throw)); }

Flag Flag::excludes(Flag other) { return Flag(option_->excludes(other.option_)); }

Flag Flag::excludes(const std::string& name) { return Flag(option_->excludes(name)); }

Flag Flag::needs(Flag other) { return Flag(option_->needs(other.option_)); }

Flag Flag::set_help(const std::string& help) { return Flag(option_->description(help)); }

std::string Flag::group() const { return option_->get_group(); }

std::vector<std::string> Flag::given_arguments() const {
  const bool is_switch = option_->get_expected_min() == 0;
  std::vector<std::string> arguments = option_->results();
  for (std::string& argument : arguments)
    argument = is_switch ? option_->get_name() : fmt::format("{}={}", option_->get_name(), argument);
  return arguments;
}

void Command::set_group(const std::string& group) { app_->option_defaults()->group(group); }

std::string Command::group() const { return app_->option_defaults()->get_group(); }

Flag Command::add_switch(const std::string& name, bool& target, const std::string& help) {
  return Flag(app_->add_flag(name, target, help));
}

Flag Command::add_switch(const std::string& name, std::function<void()> on_given, const std::string& help) {
  return Flag(app_->add_flag_callback(name, std::move(on_given), help));
}

Flag Command::add_value(const std::string& name, const std::string& placeholder, const StoreValue& store,
                        const std::string& help) {
  return Flag(app_->add_option_function<std::string>(name, store, help)->type_name(placeholder)->take_last());
}

Flag Command::add_repeatable(const std::string& name, const std::string& placeholder, const StoreList& store,
                             const std::string& help) {
  CLI::Option* option = app_->add_option_function<std::vector<std::string>>(name, store, help);
  return Flag(option->type_name(placeholder)->allow_extra_args(false));
}

Flag Command::add_positional_list(const std::string& name, const StoreList& store, const std::string& help) {
  return Flag(app_->add_option_function<std::vector<std::string>>(name, store, help)->type_name(""));
}

void Command::remove_flag(const std::string& name) { app_->remove_option(app_->get_option(name)); }

Flag Command::flag(const std::string& name) const { return Flag(app_->get_option(name)); }

std::vector<Flag> Command::flags(size_t first) const {
  const std::vector<CLI::Option*> options = app_->get_options();
  std::vector<Flag> result;
  for (size_t index = first; index < options.size(); ++index) result.push_back(Flag(options[index]));
  return result;
}

Command Command::add_subcommand(const std::string& name, const std::string& description) {
  app_->require_subcommand(0, 1);
  CLI::App* subcommand = app_->add_subcommand(name, description);
  for (CLI::Option* option : app_->get_options()) subcommand->excludes(option);
  return Command(subcommand);
}

std::optional<Command> Command::chosen_subcommand() const {
  const std::vector<CLI::App*> chosen = app_->get_subcommands();
  return chosen.empty() ? std::nullopt : std::optional(Command(chosen.front()));
}

std::string Command::name() const { return app_->get_name(); }

ArgumentParser::ArgumentParser(const std::string& program, const std::string& description)
    : app_(std::make_unique<CLI::App>(description, program)) {}

ArgumentParser::~ArgumentParser() = default;

Command ArgumentParser::command() const { return Command(app_.get()); }

void ArgumentParser::add_version_flag() {
  app_->set_version_flag("--version", "Twinray " TWINRAY_VERSION, "Print the version and exit");
}

void ArgumentParser::hide_constraints_in_help() {
  for (CLI::Option* option : app_->get_options()) option->option_text(option->get_type_name() + " ");
}

void ArgumentParser::set_footer(const std::string& footer) { app_->footer(footer); }

std::optional<std::string> ArgumentParser::parse(int argc, const char* const* argv) {
  try {
    app_->parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::Success& request) {  // --help or --version
    std::ostringstream text;
    app_->exit(request, text);
    return text.str();
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see {} --help)", error.what(), app_->get_name()));
  }
}

}  // namespace twinray
