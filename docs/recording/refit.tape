Output frames/
Set Shell bash
Set FontFamily "DejaVu Sans Mono, monospace"
Set LetterSpacing 0
Set LineHeight 1.1
Set FontSize 14
Set Width 1140
Set Height 680
Set Padding 0
Set Theme "Catppuccin Mocha"
Set Framerate 8
Set CursorBlink false
Set TypingSpeed 130ms
Set WaitTimeout 20s

Hide
Type@5ms "refit lantern-v1.4.0.yaml --nodes nodes.yaml" Enter
Wait+Screen /stays Pending/
Show
Sleep 3s

# The suggested fix.
Type "f"
Wait+Screen /unsaved/
Sleep 2.5s

# Halve the largest workload's memory limit.
Type "s"
Sleep 1s
Type "c" Tab Tab Tab
Type "50%"
Wait+Screen /4Gi → 2Gi/
Sleep 2s
Enter

# A Service's type.
Type "Oj" Enter Enter
Type "Load"
Wait+Screen /spec.type: LoadBalancer/
Sleep 2s
Enter
Hide
Type@20ms "wgapriorityClassName" Enter
Type@20ms "addons" Enter
Type "1g"
Wait+Screen /Service lantern-dashboard/
Show
Sleep 3s

# The next release.
Hide
Ctrl+S
Wait+Screen /saved refit.yaml/
Type "q"
Wait
Type@5ms "refit lantern-v1.5.0.yaml --nodes nodes.yaml" Enter
Wait+Screen /to settle/
Show
Sleep 2s
Type "j"
Sleep 3.5s
