# shellcheck shell=bash disable=SC2034,SC2054,SC2154  # make.sh sources it, and shares its variables.
# As yoga, from React Native 0.66 (October 2021).
old_release=0.66.0 scenario=$scenario/../yoga
# shellcheck source=/dev/null
source "$scenario/settings.sh"
