file::delete("template");
