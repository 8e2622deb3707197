# Mounts a tmpfs of each size in a mount namespace of its own, and then becomes bubblewrap. See tmpfs.ts.
use strict;

my ($unshare, $mount, $parent, $sizes, @command) = @ARGV;
my ($CLONE_NEWNS, $CLONE_NEWUSER, $MS_NOSUID, $MS_NODEV) = (0x20000, 0x10000000, 2, 4);

sub mount_tmpfs {
  my ($type, $folder, $options) = ('tmpfs', @_);
  syscall($mount + 0, $type, $folder, $type, $MS_NOSUID | $MS_NODEV, $options) == 0
    or die "cannot mount a tmpfs: $!\n";
}

my ($user, $group) = ($> + 0, $) + 0);
syscall($unshare + 0, $CLONE_NEWUSER | $CLONE_NEWNS) == 0 or die "cannot make a user namespace: $!\n";
# The user is not root in there either, so the exec below drops every capability.
for ([uid_map => "$user $user 1"], [setgroups => 'deny'], [gid_map => "$group $group 1"]) {
  my ($name, $text, $file) = @$_;
  open($file, '>', "/proc/self/$name") && syswrite($file, $text) or die "cannot write $name: $!\n";
}

mount_tmpfs($parent, 'mode=755');
my @bytes = split /,/, $sizes;
for my $index (0 .. $#bytes) {
  mkdir "$parent/$index";
  mount_tmpfs("$parent/$index", "mode=1777,size=$bytes[$index]");
}
exec { $command[0] } @command or die "cannot run $command[0]: $!\n";
