#!/bin/sh
# Stands in for the program that it is linked as, and records the call.
printf '%s\n' "${0##*/}" "$@" >>"$HOME/calls"
