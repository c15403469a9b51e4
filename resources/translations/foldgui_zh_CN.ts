<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="zh_CN">
<context>
<name>foldgui</name>
<message>
<source>&amp;Edit</source>
<translation>编辑(&amp;E)</translation>
</message>
<message>
<source>&amp;File</source>
<translation>文件(&amp;F)</translation>
</message>
<message>
<source>&amp;Help</source>
<translation>帮助(&amp;H)</translation>
</message>
<message>
<source>&amp;Lessons</source>
<translation>课程(&amp;L)</translation>
</message>
<message>
<source>&amp;View</source>
<translation>视图(&amp;V)</translation>
</message>
<message>
<source>, </source>
<translation>、</translation>
</message>
<message>
<source>--out needs the name of one sheet, such as marks.csv.</source>
<translation>--out 需要一个成绩表的文件名，例如 marks.csv。</translation>
</message>
<message>
<source>--view needs a project.</source>
<translation>--view 需要一个项目文件。</translation>
</message>
<message>
<source>1 is the Manhattan distance and 2 the Euclidean.</source>
<translation>1 为曼哈顿距离，2 为欧氏距离。</translation>
</message>
<message>
<source>1. Rows collapse into F</source>
<translation>1. 各行收拢到 F</translation>
</message>
<message>
<source>2. New places on F are drawn</source>
<translation>2. 在 F 上抽取新的位置</translation>
</message>
<message>
<source>2. Only F is kept</source>
<translation>2. 只保留 F</translation>
</message>
<message>
<source>3-D</source>
<translation>三维</translation>
</message>
<message>
<source>3. New rows grow from F plus noise</source>
<translation>3. 由 F 加噪声生成新的行</translation>
</message>
<message>
<source>95% for the mean</source>
<translation>均值的 95% 置信域</translation>
</message>
<message>
<source>95% of the noise</source>
<translation>95% 的噪声</translation>
</message>
<message>
<source>95% of the normal</source>
<translation>正态分布的 95%</translation>
</message>
<message>
<source>95% of the rows</source>
<translation>95% 的行</translation>
</message>
<message>
<source>95% of χ²</source>
<translation>χ² 的 95%</translation>
</message>
<message>
<source>; </source>
<translation>；</translation>
</message>
<message>
<source>; the first {n}</source>
<translation>；前 {n} 个</translation>
</message>
<message>
<source>A Gaussian for each class</source>
<translation>每类一个高斯分布</translation>
</message>
<message>
<source>A class needs a name, and at least one row.</source>
<translation>类别需要名称，且至少包含一行。</translation>
</message>
<message>
<source>A clear gap parts the rows, though not every cut follows one.</source>
<translation>各行之间存在明显的间隙，但并非每种切法都落在间隙上。</translation>
</message>
<message>
<source>A component's sign is only a convention.</source>
<translation>主成分的正负号只是一种约定。</translation>
</message>
<message>
<source>A feature with a VIP above 1 counts for more than an equal share. Coefficients are as scaled.</source>
<translation>VIP 大于 1 的特征，其贡献高于平均水平。系数对应缩放后的特征。</translation>
</message>
<message>
<source>A fit can be truer</source>
<translation>拟合可以更真</translation>
</message>
<message>
<source>A fold that knows the target can come only before KNN or an SVM.</source>
<translation>用到目标的折叠只能放在 KNN 或 SVM 之前。</translation>
</message>
<message>
<source>A gap</source>
<translation>缺失值</translation>
</message>
<message>
<source>A lab file can be at most 1 MB.</source>
<translation>实验文件不能超过 1 MB。</translation>
</message>
<message>
<source>A lab needs a title after “#” and at least one step after “##”.</source>
<translation>实验需要以“#”开头的标题，以及至少一个以“##”开头的步骤。</translation>
</message>
<message>
<source>A lab takes 10 to 20 minutes.</source>
<translation>每个实验约需 10 到 20 分钟。</translation>
</message>
<message>
<source>A map needs at least {n} rows.</source>
<translation>至少需要 {n} 行才能作图。</translation>
</message>
<message>
<source>A model fitted anew in a plane can be drawn whole. A slice shows one cut through the full model.</source>
<translation>在平面上重新拟合的模型可以完整画出；切片只显示完整模型的一个截面。</translation>
</message>
<message>
<source>A normal</source>
<translation>正态分布</translation>
</message>
<message>
<source>A numeric target has no decision scores.</source>
<translation>数值型目标没有决策得分。</translation>
</message>
<message>
<source>A pixel must be a number like the others, and cannot be a gap.</source>
<translation>像素必须是与其他像素同类的数值，且不能缺失。</translation>
</message>
<message>
<source>A pixel must be a whole number from 0 to 255, and cannot be a gap.</source>
<translation>像素必须是 0 到 255 的整数，且不能缺失。</translation>
</message>
<message>
<source>A quote that opens in row {row:,} never closes. The file may be cut off.</source>
<translation>第 {row:,} 行的引号没有闭合，文件可能不完整。</translation>
</message>
<message>
<source>A sheet holds at most 1,048,575 rows and 16,384 columns. Save this table as CSV.</source>
<translation>一张工作表最多容纳 1,048,575 行、16,384 列。请把此表存为 CSV。</translation>
</message>
<message>
<source>A step with @ask needs either one @answer or some @choice lines, and the other way round.</source>
<translation>含 @ask 的步骤需要一个 @answer 或若干 @choice，反之亦然。</translation>
</message>
<message>
<source>A table of {rows:,} rows and {columns:,} columns is past foldgui's limit of {most_cells:,} cells or {most_columns:,} columns.</source>
<translation>{rows:,} 行、{columns:,} 列的表格超出了 foldgui 的上限（{most_cells:,} 个单元格或 {most_columns:,} 列）。</translation>
</message>
<message>
<source>A value must lie within ±{limit:g}.</source>
<translation>数值必须在 ±{limit:g} 之内。</translation>
</message>
<message>
<source>A value never seen in training: {names}.</source>
<translation>有训练时从未见过的取值：{names}。</translation>
</message>
<message>
<source>A window holds one file, so only {name} is opened.</source>
<translation>一个窗口只能打开一个文件，因此只打开了 {name}。</translation>
</message>
<message>
<source>About</source>
<translation>针对</translation>
</message>
<message>
<source>About how many neighbours each row tries to keep near it.</source>
<translation>每个样本大致要保持在身边的近邻个数。</translation>
</message>
<message>
<source>About, licences and credits</source>
<translation>关于、许可与致谢</translation>
</message>
<message>
<source>Above the picture.</source>
<translation>显示在图的上方。</translation>
</message>
<message>
<source>Above two columns</source>
<translation>多于两列时</translation>
</message>
<message>
<source>Above {threshold:.3g}, it finds {found:,} of {n:,}, with {wrong:,} false {wrong:alarm|alarms}.</source>
<translation>阈值为 {threshold:.3g} 时，{n:,} 个中找出 {found:,} 个，误报 {wrong:,} 个。</translation>
</message>
<message>
<source>Accumulates</source>
<translation>逐阶累积</translation>
</message>
<message>
<source>Accuracy</source>
<translation>准确率</translation>
</message>
<message>
<source>Accuracy or R²</source>
<translation>准确率或 R²</translation>
</message>
<message>
<source>Across</source>
<translation>横轴</translation>
</message>
<message>
<source>Add</source>
<translation>添加</translation>
</message>
<message>
<source>Add a step…</source>
<translation>添加步骤…</translation>
</message>
<message>
<source>Add clusters to the table</source>
<translation>把聚类加入表格</translation>
</message>
<message>
<source>Add scores to the table</source>
<translation>把得分加入表格</translation>
</message>
<message>
<source>Add steps…</source>
<translation>添加步骤…</translation>
</message>
<message>
<source>Added to gamma × x·z inside the kernel.</source>
<translation>核函数中加在 gamma × x·z 上的常数。</translation>
</message>
<message>
<source>Adds the columns of a second file, such as groups or doses, matched by ID.</source>
<translation>按编号匹配，加入另一个文件中的列，如分组或剂量。</translation>
</message>
<message>
<source>After a fold to</source>
<translation>先折叠到</translation>
</message>
<message>
<source>After a fold to {n} {n:component|components} ({kind}).</source>
<translation>已先折叠为 {n} 个主成分（{kind}）。</translation>
</message>
<message>
<source>After the fold</source>
<translation>折叠后</translation>
</message>
<message>
<source>After the steps</source>
<translation>预处理后</translation>
</message>
<message>
<source>After {epoch} {epoch:epoch|epochs} the plane is {equation}; the objective is {objective:.6g}, with {n:,} {n:row|rows} on or inside the margin.</source>
<translation>{epoch} 轮之后，超平面为 {equation}；目标函数值为 {objective:.6g}，有 {n:,} 行位于间隔上或间隔内。</translation>
</message>
<message>
<source>Against classes</source>
<translation>对照类别</translation>
</message>
<message>
<source>Against the rest</source>
<translation>与其余各组相比</translation>
</message>
<message>
<source>Agreement with the classes (adjusted Rand index): {value:.2f}.</source>
<translation>与类别的一致程度（调整兰德指数）：{value:.2f}。</translation>
</message>
<message>
<source>All</source>
<translation>全部</translation>
</message>
<message>
<source>All but the number at the end</source>
<translation>去掉末尾的数字</translation>
</message>
<message>
<source>All panels are closed.</source>
<translation>所有面板都已关闭。</translation>
</message>
<message>
<source>All rows</source>
<translation>全部行</translation>
</message>
<message>
<source>All rows are the same, so there is nothing to fold.</source>
<translation>所有行都相同，没有可折叠的内容。</translation>
</message>
<message>
<source>All the training rows get {score:.1%}.</source>
<translation>用全部训练样本得到 {score:.1%}。</translation>
</message>
<message>
<source>All training rows are of one class, so there is nothing to tell apart.</source>
<translation>训练行全属同一类别，无从区分。</translation>
</message>
<message>
<source>All trials</source>
<translation>全部尝试</translation>
</message>
<message>
<source>Allowed loss</source>
<translation>允许的损失</translation>
</message>
<message>
<source>Allowed loss (points)</source>
<translation>允许损失（百分点）</translation>
</message>
<message>
<source>Along w</source>
<translation>沿 w 方向</translation>
</message>
<message>
<source>An array of shape {shape} is neither a table nor images.</source>
<translation>形状为 {shape} 的数组既不是表格，也不是图像。</translation>
</message>
<message>
<source>An arrow near the circle is a feature that this plane shows well.</source>
<translation>箭头越接近圆周，该特征在此平面上表现得越好。</translation>
</message>
<message>
<source>An edit was not kept. {why}</source>
<translation>有一处修改未能保留。{why}</translation>
</message>
<message>
<source>An island of up to K rows still counts as odd.</source>
<translation>不超过 K 行的孤岛仍算作异常。</translation>
</message>
<message>
<source>Annotations</source>
<translation>注释文件</translation>
</message>
<message>
<source>Another start</source>
<translation>换一个起点</translation>
</message>
<message>
<source>Answer</source>
<translation>回答</translation>
</message>
<message>
<source>Answers right</source>
<translation>答对题数</translation>
</message>
<message>
<source>Any column, or the k-means panel's clusters.</source>
<translation>任意一列，或 K均值面板的聚类。</translation>
</message>
<message>
<source>Are the samples in the columns of this table?</source>
<translation>这个表格是每列一个样本吗？</translation>
</message>
<message>
<source>Arrows</source>
<translation>箭头数</translation>
</message>
<message>
<source>Arrows are the loadings, {factor:.3g} times as long.</source>
<translation>箭头为载荷，放大到 {factor:.3g} 倍。</translation>
</message>
<message>
<source>As good as the best</source>
<translation>与最佳无显著差别</translation>
</message>
<message>
<source>As read</source>
<translation>原始数据</translation>
</message>
<message>
<source>As the system</source>
<translation>跟随系统</translation>
</message>
<message>
<source>Assign {n}: each row joins its nearest centre. The sum of squared errors is {sse:.6g}.</source>
<translation>第 {n} 次分配：每行归入最近的聚类中心。误差平方和为 {sse:.6g}。</translation>
</message>
<message>
<source>At least one @choice needs a condition after “|”.</source>
<translation>至少一个 @choice 需要在“|”之后写出条件。</translation>
</message>
<message>
<source>At most 30 values up to this are tried.</source>
<translation>在此范围内最多尝试 30 个值。</translation>
</message>
<message>
<source>At order {n}, Σe has mean {mean:.3g} and variance {variance:.4g}. It is normal, not χ²: only Σe² is that.</source>
<translation>在第 {n} 阶，Σe 的均值为 {mean:.3g}，方差为 {variance:.4g}。它服从正态分布；服从 χ² 分布的是 Σe²。</translation>
</message>
<message>
<source>Automatic</source>
<translation>自动</translation>
</message>
<message>
<source>Automatic finds replicates, copies and neighbours in time, and never splits them.</source>
<translation>“自动”会找出重复测量、重复的行和时间上相邻的行，划分时不把它们拆开。</translation>
</message>
<message>
<source>Automatic fits a line to a numeric target, components to images, and else a Gaussian for each class.</source>
<translation>“自动”对数值型目标拟合直线，对图像拟合主成分，其余情况对每个类别拟合一个高斯分布。</translation>
</message>
<message>
<source>Automatic follows the Prepare panel: at first, it standardises tables and leaves images alone.</source>
<translation>“自动”采用预处理面板的设置：起初对表格做标准化，对图像不缩放。</translation>
</message>
<message>
<source>Automatic is the choice of validation.</source>
<translation>“自动”由交叉验证选择。</translation>
</message>
<message>
<source>Automatic leaves such rows out if that costs at most a tenth of them, and else fills the gaps.</source>
<translation>“自动”在损失不超过十分之一时排除这些行，否则填补缺失值。</translation>
</message>
<message>
<source>Automatic takes more for a larger table, up to 30.</source>
<translation>自动：表越大取得越多，最多 30 个。</translation>
</message>
<message>
<source>Automatic takes the first two classes.</source>
<translation>“自动”取前两个类别。</translation>
</message>
<message>
<source>Automatic tries fewer settings on a large table. All also tries every kind of fold.</source>
<translation>“自动”对大表格少试一些设置。“全部”还会尝试每一种折叠。</translation>
</message>
<message>
<source>Autosave failed: {why}</source>
<translation>自动保存失败：{why}</translation>
</message>
<message>
<source>Average</source>
<translation>类平均法</translation>
</message>
<message>
<source>Axis across</source>
<translation>横轴标签</translation>
</message>
<message>
<source>Axis up</source>
<translation>纵轴标签</translation>
</message>
<message>
<source>Back</source>
<translation>上一步</translation>
</message>
<message>
<source>Back to {name}</source>
<translation>返回 {name}</translation>
</message>
<message>
<source>Balanced</source>
<translation>平衡</translation>
</message>
<message>
<source>Balanced accuracy</source>
<translation>平衡准确率</translation>
</message>
<message>
<source>Balanced accuracy gives every class the same weight.</source>
<translation>平衡准确率让每个类别的权重相同。</translation>
</message>
<message>
<source>Balanced accuracy in validation</source>
<translation>验证集平衡准确率</translation>
</message>
<message>
<source>Balanced makes a small class count as much as a large one.</source>
<translation>“平衡”让小类别与大类别同样重要。</translation>
</message>
<message>
<source>Batch</source>
<translation>批大小</translation>
</message>
<message>
<source>Before and after</source>
<translation>前后对比</translation>
</message>
<message>
<source>Before the fold</source>
<translation>折叠前</translation>
</message>
<message>
<source>Before the logarithm, zeros became half the least positive training value: {names}.</source>
<translation>取对数前，0 已换成训练集最小正值的一半：{names}。</translation>
</message>
<message>
<source>Beside it, a prototype is shown as the mean of the rows that it stands for.</source>
<translation>旁边的每个原型显示为它所代表的各行的均值。</translation>
</message>
<message>
<source>Best</source>
<translation>最佳</translation>
</message>
<message>
<source>Best searches for the lowest error. The other two can end in a poor clustering.</source>
<translation>“最佳”会搜索最小的误差；另外两种可能停在较差的聚类上。</translation>
</message>
<message>
<source>Best trade-offs</source>
<translation>最佳权衡</translation>
</message>
<message>
<source>Bias</source>
<translation>偏置</translation>
</message>
<message>
<source>Big5 (Traditional Chinese)</source>
<translation>Big5（繁体中文）</translation>
</message>
<message>
<source>Biplot</source>
<translation>双标图</translation>
</message>
<message>
<source>Blocks of {name}</source>
<translation>按 {name} 分时段</translation>
</message>
<message>
<source>Both tables need a column of IDs to match their rows by. Give one the role ID.</source>
<translation>两个表都需要编号列才能匹配各行。请把某一列的角色设为“编号”。</translation>
</message>
<message>
<source>Boundary</source>
<translation>决策边界</translation>
</message>
<message>
<source>Breast cancer</source>
<translation>乳腺癌</translation>
</message>
<message>
<source>Bring all back</source>
<translation>全部恢复</translation>
</message>
<message>
<source>Bring back</source>
<translation>恢复</translation>
</message>
<message>
<source>Bring rows back</source>
<translation>恢复被排除的行</translation>
</message>
<message>
<source>By chance</source>
<translation>随机水平</translation>
</message>
<message>
<source>By distance</source>
<translation>按距离加权</translation>
</message>
<message>
<source>By distance, each neighbour's vote weighs 1 / distance.</source>
<translation>按距离加权时，每个近邻的票重为 1 / 距离。</translation>
</message>
<message>
<source>By {tests}, with Benjamini and Hochberg's q.</source>
<translation>方法：{tests}；q 值经 Benjamini–Hochberg 校正。</translation>
</message>
<message>
<source>C and gamma were picked from the grid, so the validation score is corrected for that choice.</source>
<translation>C 和 gamma 是从网格中挑出的，因此验证得分已校正选择偏差。</translation>
</message>
<message>
<source>CPU</source>
<translation>CPU</translation>
</message>
<message>
<source>CSV, or xlsx</source>
<translation>CSV 或 xlsx</translation>
</message>
<message>
<source>CUDA</source>
<translation>CUDA</translation>
</message>
<message>
<source>CUDA needs an NVIDIA card and a CUDA build of torch.</source>
<translation>CUDA 需要 NVIDIA 显卡和 CUDA 版的 torch。</translation>
</message>
<message>
<source>Category</source>
<translation>类别</translation>
</message>
<message>
<source>Cell {cell} of the sheet “{sheet}” lies far from the other cells, and makes the table {rows:,} rows by {columns:,} columns. Delete it, or copy the table to a new workbook.</source>
<translation>工作表“{sheet}”的单元格 {cell} 远离其他单元格，使表格达到 {rows:,} 行、{columns:,} 列。请删除该单元格，或把表格复制到新的工作簿。</translation>
</message>
<message>
<source>Centres</source>
<translation>聚类中心</translation>
</message>
<message>
<source>Centres are in the units of the table.</source>
<translation>聚类中心使用表格的原始单位。</translation>
</message>
<message>
<source>Chain</source>
<translation>生成器链</translation>
</message>
<message>
<source>Change it if letters look garbled.</source>
<translation>文字显示为乱码时请更改此项。</translation>
</message>
<message>
<source>Chart</source>
<translation>图</translation>
</message>
<message>
<source>Chebyshev</source>
<translation>切比雪夫距离</translation>
</message>
<message>
<source>Check</source>
<translation>检查</translation>
</message>
<message>
<source>Checking</source>
<translation>正在检查</translation>
</message>
<message>
<source>Checking…</source>
<translation>正在批改…</translation>
</message>
<message>
<source>Choose a lab</source>
<translation>选择实验</translation>
</message>
<message>
<source>Choose an answer first.</source>
<translation>请先选择一个答案。</translation>
</message>
<message>
<source>Choose another name</source>
<translation>换一个名称</translation>
</message>
<message>
<source>Choose another, and each row travels to its new place.</source>
<translation>换一种折叠，每个样本就会移动到新位置。</translation>
</message>
<message>
<source>Choose k</source>
<translation>选择 k</translation>
</message>
<message>
<source>Choose two different classes.</source>
<translation>请选择两个不同的类别。</translation>
</message>
<message>
<source>Circle</source>
<translation>相关圆</translation>
</message>
<message>
<source>Circles</source>
<translation>同心圆</translation>
</message>
<message>
<source>Class</source>
<translation>类别</translation>
</message>
<message>
<source>Class +1</source>
<translation>类别 +1</translation>
</message>
<message>
<source>Class to find</source>
<translation>正类</translation>
</message>
<message>
<source>Class weights</source>
<translation>类别权重</translation>
</message>
<message>
<source>Class {number}</source>
<translation>类别 {number}</translation>
</message>
<message>
<source>Class −1</source>
<translation>类别 −1</translation>
</message>
<message>
<source>Clear</source>
<translation>清除</translation>
</message>
<message>
<source>Clear my name and answers</source>
<translation>清除我的姓名和答案</translation>
</message>
<message>
<source>Click a cell to take it.</source>
<translation>点击一格即可采用。</translation>
</message>
<message>
<source>Click a column's effect to see its values.</source>
<translation>点击某列的效应量，可查看该列的取值。</translation>
</message>
<message>
<source>Click a line to select its typical row.</source>
<translation>点击表中一行，可选中对应的典型行。</translation>
</message>
<message>
<source>Click a mistake to see its neighbours.</source>
<translation>点击一个错误，可查看它的近邻。</translation>
</message>
<message>
<source>Click a name to sort, or double-click a cell to edit it. Marked rows light up.</source>
<translation>点击列名可排序，双击单元格可编辑。选中的行会在所有图中高亮。</translation>
</message>
<message>
<source>Click a point to open that model.</source>
<translation>点击一个点可打开该模型。</translation>
</message>
<message>
<source>Click a point, or draw a lasso round some. They light up in every panel.</source>
<translation>点击一个点，或用套索圈选一些点，它们会在所有面板中高亮。</translation>
</message>
<message>
<source>Close the window</source>
<translation>关闭窗口</translation>
</message>
<message>
<source>Close this panel</source>
<translation>关闭此面板</translation>
</message>
<message>
<source>Cluster</source>
<translation>聚类</translation>
</message>
<message>
<source>Cluster {n}</source>
<translation>聚类 {n}</translation>
</message>
<message>
<source>Clusters</source>
<translation>聚类</translation>
</message>
<message>
<source>Clusters k</source>
<translation>聚类数 k</translation>
</message>
<message>
<source>Coefficient</source>
<translation>系数</translation>
</message>
<message>
<source>Coefficient: {name}</source>
<translation>系数：{name}</translation>
</message>
<message>
<source>Colour by</source>
<translation>着色依据</translation>
</message>
<message>
<source>Column</source>
<translation>列</translation>
</message>
<message>
<source>Column groups</source>
<translation>列的分组</translation>
</message>
<message>
<source>Column shown</source>
<translation>显示的列</translation>
</message>
<message>
<source>Column “{name}” cannot be logged: that needs numbers, none of them negative.</source>
<translation>“{name}”列不能取对数：需要全部为非负数。</translation>
</message>
<message>
<source>Column “{name}” holds numbers, not classes.</source>
<translation>列“{name}”是数值，不是类别。</translation>
</message>
<message>
<source>Column “{name}” holds text that is not a number.</source>
<translation>“{name}”列含有不是数字的文本。</translation>
</message>
<message>
<source>Columns</source>
<translation>列数</translation>
</message>
<message>
<source>Columns that matter</source>
<translation>特征重要性</translation>
</message>
<message>
<source>Columns that took no part: a number's correlations, and a level's mean scores.</source>
<translation>未参与计算的列：数值列给出相关系数，类别的各水平给出平均得分。</translation>
</message>
<message>
<source>Coming from</source>
<translation>起点</translation>
</message>
<message>
<source>Comma</source>
<translation>逗号</translation>
</message>
<message>
<source>Comma: 1.234,5</source>
<translation>逗号：1.234,5</translation>
</message>
<message>
<source>Compare</source>
<translation>比较</translation>
</message>
<message>
<source>Comparing; {model} leads so far.</source>
<translation>正在比较；目前领先的是 {model}。</translation>
</message>
<message>
<source>Complete</source>
<translation>最长距离法</translation>
</message>
<message>
<source>Component</source>
<translation>主成分</translation>
</message>
<message>
<source>Component across</source>
<translation>横轴主成分</translation>
</message>
<message>
<source>Component up</source>
<translation>纵轴主成分</translation>
</message>
<message>
<source>Components</source>
<translation>主成分数</translation>
</message>
<message>
<source>Components kept</source>
<translation>保留的主成分数</translation>
</message>
<message>
<source>Computed in all {n:,} columns, and drawn in the plane of the first two components.</source>
<translation>计算使用全部 {n:,} 列，图画在前两个主成分的平面上。</translation>
</message>
<message>
<source>Condensed rows</source>
<translation>压缩近邻</translation>
</message>
<message>
<source>Consistency</source>
<translation>保一致性</translation>
</message>
<message>
<source>Constant</source>
<translation>常数项</translation>
</message>
<message>
<source>Constant, so of no use: {names}.</source>
<translation>以下各列为常数，不起作用：{names}。</translation>
</message>
<message>
<source>Contents</source>
<translation>目录</translation>
</message>
<message>
<source>Contributions</source>
<translation>贡献率</translation>
</message>
<message>
<source>Copied.</source>
<translation>已复制。</translation>
</message>
<message>
<source>Copies of a row count once, which leaves {n:,}.</source>
<translation>重复的行只计一次，共 {n:,} 个。</translation>
</message>
<message>
<source>Copy</source>
<translation>复制</translation>
</message>
<message>
<source>Copy as Python</source>
<translation>复制为 Python</translation>
</message>
<message>
<source>Copy or export</source>
<translation>复制或导出</translation>
</message>
<message>
<source>Copying</source>
<translation>正在复制</translation>
</message>
<message>
<source>Correlation</source>
<translation>相关系数</translation>
</message>
<message>
<source>Correlations</source>
<translation>相关系数</translation>
</message>
<message>
<source>Cosine</source>
<translation>余弦距离</translation>
</message>
<message>
<source>Cost C</source>
<translation>代价 C</translation>
</message>
<message>
<source>Count them</source>
<translation>把它们计入</translation>
</message>
<message>
<source>Cover's theorem</source>
<translation>Cover 定理</translation>
</message>
<message>
<source>Credit</source>
<translation>来源</translation>
</message>
<message>
<source>Cross-validated in {n} parts, as leaving one row out would flatter.</source>
<translation>留一法会高估，因此改用 {n} 折交叉验证。</translation>
</message>
<message>
<source>Cross-validation</source>
<translation>交叉验证</translation>
</message>
<message>
<source>Cumulative share</source>
<translation>累计占比</translation>
</message>
<message>
<source>Dark</source>
<translation>深色</translation>
</message>
<message>
<source>Data</source>
<translation>数据</translation>
</message>
<message>
<source>Date</source>
<translation>日期</translation>
</message>
<message>
<source>Decimal mark</source>
<translation>小数点</translation>
</message>
<message>
<source>Decision map</source>
<translation>决策图</translation>
</message>
<message>
<source>Decision value</source>
<translation>决策值</translation>
</message>
<message>
<source>Declare a code for gaps</source>
<translation>指定缺失值代码</translation>
</message>
<message>
<source>Degree</source>
<translation>次数</translation>
</message>
<message>
<source>Derivative</source>
<translation>导数阶数</translation>
</message>
<message>
<source>Derivative (Savitzky–Golay)</source>
<translation>导数（Savitzky–Golay）</translation>
</message>
<message>
<source>Description</source>
<translation>描述</translation>
</message>
<message>
<source>Device</source>
<translation>设备</translation>
</message>
<message>
<source>Diabetes</source>
<translation>糖尿病</translation>
</message>
<message>
<source>Differs most in</source>
<translation>差别最大的列</translation>
</message>
<message>
<source>Digits, 8 × 8</source>
<translation>手写数字 8 × 8</translation>
</message>
<message>
<source>Dimensions</source>
<translation>维数</translation>
</message>
<message>
<source>Direction</source>
<translation>方向</translation>
</message>
<message>
<source>Directions</source>
<translation>方向</translation>
</message>
<message>
<source>Discard it</source>
<translation>丢弃</translation>
</message>
<message>
<source>Dismiss</source>
<translation>关闭提示</translation>
</message>
<message>
<source>Distance</source>
<translation>距离度量</translation>
</message>
<message>
<source>Distance from the boundary: {margin:.3g} margins
Weight α: {weight:.4g}</source>
<translation>到边界的距离：{margin:.3g} 个间隔
权重 α：{weight:.4g}</translation>
</message>
<message>
<source>Distance over the mean distance</source>
<translation>距离 / 平均距离</translation>
</message>
<message>
<source>Divide by the row's median</source>
<translation>除以行中位数</translation>
</message>
<message>
<source>Divide by the row's sum</source>
<translation>除以行总和</translation>
</message>
<message>
<source>Does {code} mean “missing” in {names}?</source>
<translation>{names} 中的 {code} 表示缺失吗？</translation>
</message>
<message>
<source>Dots per inch</source>
<translation>分辨率（dpi）</translation>
</message>
<message>
<source>Double-click a name to change it. Classes with the same name merge; an empty name makes gaps.</source>
<translation>双击名称即可修改。同名的类别会合并；名称留空则变为缺失值。</translation>
</message>
<message>
<source>Double-click a row to see why it is odd.</source>
<translation>双击一行，可查看它为何异常。</translation>
</message>
<message>
<source>Drag the cut, click a branch, or zoom with the wheel.</source>
<translation>可拖动切割线、单击分支，或用滚轮缩放。</translation>
</message>
<message>
<source>Drag the threshold. Scores rank the rows, and are not probabilities.</source>
<translation>可拖动阈值。得分只用于给样本排序，不是概率。</translation>
</message>
<message>
<source>Drag to turn.</source>
<translation>拖动可旋转。</translation>
</message>
<message>
<source>Draw a digit</source>
<translation>手写数字</translation>
</message>
<message>
<source>Draw a digit with the mouse. It will be centred and sized as MNIST's are.</source>
<translation>用鼠标写一个数字。它会像 MNIST 一样居中并缩放。</translation>
</message>
<message>
<source>Draw here</source>
<translation>在此书写</translation>
</message>
<message>
<source>Drawing needs images of 28 × 28, such as the MNIST samples.</source>
<translation>手写需要 28 × 28 的图像，例如 MNIST 示例。</translation>
</message>
<message>
<source>Drop a file of new rows here, or leave the target of some rows blank.</source>
<translation>请把新样本的文件拖到这里，或把一些样本的目标留空。</translation>
</message>
<message>
<source>Durations were read as numbers of seconds.</source>
<translation>时长已按秒数读入。</translation>
</message>
<message>
<source>Each direction is an eigenvector of unit length, with its largest entry positive.</source>
<translation>每个方向都是单位长度的特征向量，其绝对值最大的分量取正。</translation>
</message>
<message>
<source>Each ellipse holds 95% of a normal fitted to its class.</source>
<translation>每个椭圆包含该类别所拟合正态分布的 95%。</translation>
</message>
<message>
<source>Each ellipse is the 95% confidence region for its class's mean.</source>
<translation>每个椭圆是该类别均值的 95% 置信域。</translation>
</message>
<message>
<source>Each feature is grouped under the component that it follows most closely, as rows are under a centre.</source>
<translation>每个特征归入与它最相关的主成分，正如每行归入一个聚类中心。</translation>
</message>
<message>
<source>Each gets a random label.</source>
<translation>每个点的标签都是随机的。</translation>
</message>
<message>
<source>Each level lies at the mean of its rows.</source>
<translation>每个水平位于其样本的均值处。</translation>
</message>
<message>
<source>Each number is the agreement with the classes; the closest is {space}.</source>
<translation>各数字是与类别的一致程度；最接近的是：{space}。</translation>
</message>
<message>
<source>Each order</source>
<translation>每一阶</translation>
</message>
<message>
<source>Each part holds the same share of every class.</source>
<translation>每一折中各类别的比例相同。</translation>
</message>
<message>
<source>Each row is placed by a fold that never saw it.</source>
<translation>每个样本的位置都由没有见过它的折叠给出。</translation>
</message>
<message>
<source>Each {name} is in both groups, and counts as a pair.</source>
<translation>每个 {name} 都出现在两组中，按配对处理。</translation>
</message>
<message>
<source>Effect</source>
<translation>效应量</translation>
</message>
<message>
<source>Effect: {first} − {second}</source>
<translation>效应量：{first} − {second}</translation>
</message>
<message>
<source>Eigenvalues</source>
<translation>特征值</translation>
</message>
<message>
<source>Ellipses</source>
<translation>椭圆</translation>
</message>
<message>
<source>Encoding</source>
<translation>编码</translation>
</message>
<message>
<source>Epoch</source>
<translation>轮次</translation>
</message>
<message>
<source>Epochs</source>
<translation>轮数</translation>
</message>
<message>
<source>Epsilon ε</source>
<translation>间隔带半宽 ε</translation>
</message>
<message>
<source>Equal</source>
<translation>相等</translation>
</message>
<message>
<source>Equally close</source>
<translation>同样接近</translation>
</message>
<message>
<source>Erase</source>
<translation>擦除</translation>
</message>
<message>
<source>Error</source>
<translation>误差</translation>
</message>
<message>
<source>Euclidean</source>
<translation>欧氏距离</translation>
</message>
<message>
<source>Every K up to this is scored.</source>
<translation>不超过此值的每个 K 都会评分。</translation>
</message>
<message>
<source>Every other method is measurably worse.</source>
<translation>其他方法都显著更差。</translation>
</message>
<message>
<source>Every panel, and every row to predict, goes through {n} {n:step|steps}.</source>
<translation>所有面板和所有待预测的行都经过 {n} 个步骤。</translation>
</message>
<message>
<source>Exact</source>
<translation>精确解</translation>
</message>
<message>
<source>Excess test error</source>
<translation>超额测试误差</translation>
</message>
<message>
<source>Experiments</source>
<translation>模拟实验</translation>
</message>
<message>
<source>Export</source>
<translation>导出</translation>
</message>
<message>
<source>Export its numbers…</source>
<translation>导出图中数值…</translation>
</message>
<message>
<source>Export the data…</source>
<translation>导出数据…</translation>
</message>
<message>
<source>Export the figure</source>
<translation>导出图形</translation>
</message>
<message>
<source>Export the figure…</source>
<translation>导出图形…</translation>
</message>
<message>
<source>Exporting</source>
<translation>正在导出</translation>
</message>
<message>
<source>F (95%)</source>
<translation>F（95%）</translation>
</message>
<message>
<source>F leaves no noise in {names}, so the spread within all classes is added.</source>
<translation>F 在 {names} 中没有留下噪声，因此按各类别的类内离散程度加入噪声。</translation>
</message>
<message>
<source>F leaves no noise, so the spread of the columns is added.</source>
<translation>F 没有留下噪声，因此按各列的离散程度加入噪声。</translation>
</message>
<message>
<source>F reproduces every row, so nothing is left over. Make F smaller.</source>
<translation>F 复现了每一行，没有残差。请把 F 调小。</translation>
</message>
<message>
<source>F, from the sample</source>
<translation>由样本得到的 F</translation>
</message>
<message>
<source>False positive rate</source>
<translation>假正例率</translation>
</message>
<message>
<source>Farthest</source>
<translation>最远</translation>
</message>
<message>
<source>Feature</source>
<translation>特征</translation>
</message>
<message>
<source>Feature (one-hot)</source>
<translation>特征（独热编码）</translation>
</message>
<message>
<source>Features</source>
<translation>特征</translation>
</message>
<message>
<source>File</source>
<translation>文件</translation>
</message>
<message>
<source>Fill the gaps instead</source>
<translation>改为填补缺失值</translation>
</message>
<message>
<source>Fill with 0</source>
<translation>用 0 填补</translation>
</message>
<message>
<source>Fill with half the least value</source>
<translation>用最小值的一半填补</translation>
</message>
<message>
<source>Fill with the mean</source>
<translation>用均值填补</translation>
</message>
<message>
<source>Find columns</source>
<translation>查找列</translation>
</message>
<message>
<source>Find columns; Enter marks them</source>
<translation>查找列；按回车全部选中</translation>
</message>
<message>
<source>Finding outliers needs at least two rows.</source>
<translation>寻找异常值至少需要两行。</translation>
</message>
<message>
<source>Finishing the work that is under way…</source>
<translation>正在完成进行中的工作…</translation>
</message>
<message>
<source>First branch</source>
<translation>第一分支</translation>
</message>
<message>
<source>First make “{name}” {sign} {value}.</source>
<translation>请先使“{name}” {sign} {value}。</translation>
</message>
<message>
<source>First mistake</source>
<translation>第一个错误</translation>
</message>
<message>
<source>First pass</source>
<translation>第一遍</translation>
</message>
<message>
<source>First set “{name}” to {value}.</source>
<translation>请先把“{name}”设为 {value}。</translation>
</message>
<message>
<source>Fit</source>
<translation>拟合值</translation>
</message>
<message>
<source>Fit on two columns</source>
<translation>在两列上拟合</translation>
</message>
<message>
<source>Fit on two components</source>
<translation>在两个主成分上拟合</translation>
</message>
<message>
<source>Fitted again on {n:,} support vectors, {share:.1%} of the rows, it gives the same class for {same:.1%} of them.</source>
<translation>只用 {n:,} 个支持向量（占全部行的 {share:.1%}）重新拟合，有 {same:.1%} 的行得到相同的类别。</translation>
</message>
<message>
<source>Fitted again on {n:,} support vectors, {share:.1%} of the rows, it predicts the same for {same:.1%} of the rows, to a hundredth of a standard deviation.</source>
<translation>只用 {n:,} 个支持向量（占全部行的 {share:.1%}）重新拟合，有 {same:.1%} 的行得到相同的预测值（相差不超过 0.01 个标准差）。</translation>
</message>
<message>
<source>Fitted at this order</source>
<translation>本阶的拟合</translation>
</message>
<message>
<source>Fitted variance</source>
<translation>拟合的方差</translation>
</message>
<message>
<source>Flip across</source>
<translation>横轴反向</translation>
</message>
<message>
<source>Flip up</source>
<translation>纵轴反向</translation>
</message>
<message>
<source>Float or dock this panel</source>
<translation>浮动或停靠此面板</translation>
</message>
<message>
<source>Fold</source>
<translation>折叠</translation>
</message>
<message>
<source>Fold &amp; merge</source>
<translation>折叠与归并</translation>
</message>
<message>
<source>Fold KNN and SVM to {n}</source>
<translation>KNN 和 SVM 折叠到 {n} 维</translation>
</message>
<message>
<source>Fold the other panels to {n}</source>
<translation>其他面板先折叠到 {n} 维</translation>
</message>
<message>
<source>Folds</source>
<translation>折叠</translation>
</message>
<message>
<source>For real data the truth is unknown, so held-out rows stand in for it.</source>
<translation>真实数据的总体未知，因此用留出的行代替。</translation>
</message>
<message>
<source>For {n:,} selected {n:row|rows}. The column has {names} so far.</source>
<translation>用于选中的 {n:,} 行。该列现有类别：{names}。</translation>
</message>
<message>
<source>For {n:,} selected {n:row|rows}. To add another class, select other rows and come back.</source>
<translation>用于选中的 {n:,} 行。要再添加类别，请选中其他行后再次操作。</translation>
</message>
<message>
<source>For {rows:,} rows, the tree is built from {n:,} k-means {n:centre|centres}, weighted by size.</source>
<translation>共有 {rows:,} 行，因此树状图由 {n:,} 个K均值中心构建，并按各自的行数加权。</translation>
</message>
<message>
<source>Forget the dragged centres</source>
<translation>放弃拖动过的中心</translation>
</message>
<message>
<source>Format</source>
<translation>格式</translation>
</message>
<message>
<source>Frame</source>
<translation>帧</translation>
</message>
<message>
<source>From a file…</source>
<translation>来自文件…</translation>
</message>
<message>
<source>From {n:,} {n:run|runs}</source>
<translation>来自 {n:,} 次模拟</translation>
</message>
<message>
<source>From {n} {n:component|components}</source>
<translation>由 {n} 个主成分重建</translation>
</message>
<message>
<source>Full model</source>
<translation>完整模型</translation>
</message>
<message>
<source>Full-width comma</source>
<translation>全角逗号</translation>
</message>
<message>
<source>GBK (Simplified Chinese)</source>
<translation>GBK（简体中文）</translation>
</message>
<message>
<source>Gamma</source>
<translation>Gamma</translation>
</message>
<message>
<source>Gamma of the fold</source>
<translation>折叠的 gamma</translation>
</message>
<message>
<source>Gaps</source>
<translation>缺失</translation>
</message>
<message>
<source>Gaps in {n:,} {n:row|rows} filled with 0.</source>
<translation>{n:,} 行中的缺失值已填为 0。</translation>
</message>
<message>
<source>Gaps in {n:,} {n:row|rows} filled with half the least training value.</source>
<translation>{n:,} 行中的缺失值已填为训练集最小值的一半。</translation>
</message>
<message>
<source>Gaps in {n:,} {n:row|rows} filled with the training means.</source>
<translation>{n:,} 行的缺失值已用训练行的均值填补。</translation>
</message>
<message>
<source>Gaps were filled: {names}.</source>
<translation>已填补缺失值：{names}。</translation>
</message>
<message>
<source>Generated by foldgui from a fixed seed.</source>
<translation>由 foldgui 用固定的随机种子生成。</translation>
</message>
<message>
<source>Generated from {name}</source>
<translation>由 {name} 生成</translation>
</message>
<message>
<source>Generated rows</source>
<translation>生成的行</translation>
</message>
<message>
<source>Give K, or run with validation so that it can be chosen.</source>
<translation>请给出 K，或开启验证以便自动选择。</translation>
</message>
<message>
<source>Give a data set from foldgui.load or Dataset.from_arrays.</source>
<translation>请提供由 foldgui.load 或 Dataset.from_arrays 得到的数据集。</translation>
</message>
<message>
<source>Give each step as a name, or as a name and a dictionary of its parameters.</source>
<translation>每个步骤应是一个名称，或名称加上参数字典。</translation>
</message>
<message>
<source>Give every class the same weight, even if their sizes are alike.</source>
<translation>即使各类大小相近，也让每一类的权重相同。</translation>
</message>
<message>
<source>Give it in percent.</source>
<translation>请以百分数作答。</translation>
</message>
<message>
<source>Give the components like 2,3.</source>
<translation>请按 2,3 的形式给出主成分。</translation>
</message>
<message>
<source>Give the name of the ID column, or a pair of names: one for each table.</source>
<translation>请给出编号列的名称，或一对名称（每个表一个）。</translation>
</message>
<message>
<source>Give the rows as numbers from 0, or as a mask.</source>
<translation>请用从 0 开始的行号或布尔掩码指定行。</translation>
</message>
<message>
<source>Give the value that stands for a gap, such as 9999.</source>
<translation>请输入表示缺失的值，如 9999。</translation>
</message>
<message>
<source>Gradient descent</source>
<translation>梯度下降</translation>
</message>
<message>
<source>Gram matrix of {n} rows</source>
<translation>{n} 行的 Gram 矩阵</translation>
</message>
<message>
<source>Group</source>
<translation>组</translation>
</message>
<message>
<source>Growing error</source>
<translation>累计误差</translation>
</message>
<message>
<source>Guessing</source>
<translation>猜测</translation>
</message>
<message>
<source>Half the limit</source>
<translation>检出限的一半</translation>
</message>
<message>
<source>Header rows</source>
<translation>表头行数</translation>
</message>
<message>
<source>Height (mm)</source>
<translation>高度（毫米）</translation>
</message>
<message>
<source>Held-out scores</source>
<translation>留出评估</translation>
</message>
<message>
<source>Help</source>
<translation>帮助</translation>
</message>
<message>
<source>High</source>
<translation>上限</translation>
</message>
<message>
<source>High dimensions</source>
<translation>高维</translation>
</message>
<message>
<source>Highest {high:.2%}, lowest {low:.2%}.</source>
<translation>最高 {high:.2%}，最低 {low:.2%}。</translation>
</message>
<message>
<source>Hold out {share:.0%}</source>
<translation>留出 {share:.0%}</translation>
</message>
<message>
<source>Hotelling's T², within the fold</source>
<translation>Hotelling T²（主成分空间内）</translation>
</message>
<message>
<source>How far the K-th neighbour is; that, allowing for dense and sparse regions; or how the neighbours vote.</source>
<translation>第 K 个近邻有多远；同时考虑局部疏密；或看近邻如何投票。</translation>
</message>
<message>
<source>How far the sample's mean is off. By chance, it is off as a random sample would be.</source>
<translation>样本均值偏离多少。留空时，偏差与随机抽样的一样。</translation>
</message>
<message>
<source>How long the chain is.</source>
<translation>链的长度。</translation>
</message>
<message>
<source>How many clusters the tree is cut into.</source>
<translation>把树状图切成几个聚类。</translation>
</message>
<message>
<source>How many clusters.</source>
<translation>分成多少个聚类。</translation>
</message>
<message>
<source>How many components to keep.</source>
<translation>保留多少个主成分。</translation>
</message>
<message>
<source>How many rows hold names or units; 0 if the data start at once.</source>
<translation>列名或单位占几行；若第一行就是数据，则为 0。</translation>
</message>
<message>
<source>How much validation accuracy may be given up.</source>
<translation>最多可以牺牲多少验证准确率。</translation>
</message>
<message>
<source>How nearness is measured.</source>
<translation>如何衡量远近。</translation>
</message>
<message>
<source>How often it is simulated.</source>
<translation>模拟多少次。</translation>
</message>
<message>
<source>How quickly likeness falls with distance. Automatic is 1 / (columns × variance).</source>
<translation>相似度随距离下降的快慢。自动值为 1 /（列数 × 方差）。</translation>
</message>
<message>
<source>How the file was read</source>
<translation>文件的读取情况</translation>
</message>
<message>
<source>How the space is lifted.</source>
<translation>用什么方式给空间升维。</translation>
</message>
<message>
<source>ID</source>
<translation>编号</translation>
</message>
<message>
<source>Ignored</source>
<translation>忽略</translation>
</message>
<message>
<source>Ignored as mostly empty: {names}.</source>
<translation>以下各列大部分为空，已忽略：{names}。</translation>
</message>
<message>
<source>Import options</source>
<translation>导入选项</translation>
</message>
<message>
<source>Import options…</source>
<translation>导入选项…</translation>
</message>
<message>
<source>In a sample of the rows: {names}.</source>
<translation>抽样的行中有：{names}。</translation>
</message>
<message>
<source>In an island</source>
<translation>位于孤岛</translation>
</message>
<message>
<source>In the column</source>
<translation>写入列</translation>
</message>
<message>
<source>In {d} {d:dimension|dimensions}, a plane through the origin parted {share:.1%} of the random labellings of {n} points; theory gives {theory:.1%}.</source>
<translation>在 {d} 维中，过原点的平面分开了 {n} 个点的随机标记中的 {share:.1%}；理论值为 {theory:.1%}。</translation>
</message>
<message>
<source>In {names}, a unit such as “{example}” was dropped from the numbers.</source>
<translation>已从 {names} 的数字中去掉“{example}”之类的单位。</translation>
</message>
<message>
<source>In {names}, and in files of test rows or rows to predict.</source>
<translation>涉及的列：{names}。测试文件和待预测文件同样处理。</translation>
</message>
<message>
<source>In {names}, answers such as “don't know” became gaps.</source>
<translation>在 {names} 中，“不知道”之类的回答已视为缺失值。</translation>
</message>
<message>
<source>In {names}, some names differ only in case ({example}). They were kept apart; Import options can merge them.</source>
<translation>{names} 中有些名称只有大小写不同（{example}）。它们仍视为不同类别；可在导入选项中合并。</translation>
</message>
<message>
<source>In {names}, the mark could be a decimal mark or group thousands. It was read as in {example}; set the decimal mark in Import options if that is wrong.</source>
<translation>{names} 中的符号既可能是小数点，也可能是千位分隔符。现按 {example} 读取；如有误，请在导入选项中指定小数点。</translation>
</message>
<message>
<source>In {names}, {n:,} {n:cell|cells} such as “{example}” became gaps, as if it meant no data.</source>
<translation>在 {names} 中，{n:,} 个单元格（如“{example}”）按“无数据”处理，成了缺失值。</translation>
</message>
<message>
<source>In {names}, {n:,} {n:cell|cells} such as “{example}” held no number and became gaps.</source>
<translation>{names} 中有 {n:,} 个单元格（如“{example}”）不是数字，已记为缺失。</translation>
</message>
<message>
<source>In {names}, {n:,} {n:cell|cells} such as “{example}” lay below a limit, taken to be the column's least number. Import options says what stands in for them; by default, half the limit.</source>
<translation>在 {names} 中，{n:,} 个单元格（如“{example}”）低于检出限，检出限取该列的最小数。可在导入选项中选择替代值，默认为检出限的一半。</translation>
</message>
<message>
<source>In {names}, {n:,} {n:value|values} such as “{example}” lay below a limit. Import options says what stands in for them; by default, half the limit.</source>
<translation>{names} 中有 {n:,} 个值（如“{example}”）低于检出限。替代值可在导入选项中设置，默认为检出限的一半。</translation>
</message>
<message>
<source>In {names}, {n:,} {n:value|values} such as “{example}” were read as the limit.</source>
<translation>{names} 中有 {n:,} 个值（如“{example}”）已按其界限读取。</translation>
</message>
<message>
<source>In {name}, is “{rare}” the same as “{usual}”?</source>
<translation>{name} 中的“{rare}”和“{usual}”是同一类吗？</translation>
</message>
<message>
<source>Invert the selection</source>
<translation>反选</translation>
</message>
<message>
<source>Iris</source>
<translation>鸢尾花</translation>
</message>
<message>
<source>Islands and lone points</source>
<translation>孤岛与孤点</translation>
</message>
<message>
<source>It cannot be told from: {names}.</source>
<translation>与它没有显著差别的有：{names}。</translation>
</message>
<message>
<source>It has not settled: lower the learning rate, or scale the data.</source>
<translation>训练尚未稳定：请降低学习率，或缩放数据。</translation>
</message>
<message>
<source>It is scored against all the others. Automatic is the rarest.</source>
<translation>其余各类都算作负类。“自动”取样本最少的类别。</translation>
</message>
<message>
<source>It means not detected</source>
<translation>它表示未检出</translation>
</message>
<message>
<source>It then lies below the limit, like &lt;0.01. Otherwise it means no data, and is a gap.</source>
<translation>此时它像 &lt;0.01 一样低于检出限；否则表示无数据，是缺失值。</translation>
</message>
<message>
<source>Its axes explain {share:.1%} of the variance.</source>
<translation>其坐标轴解释了 {share:.1%} 的方差。</translation>
</message>
<message>
<source>Its {k} nearest {k:neighbour says|neighbours say} {outcome}.</source>
<translation>它的 {k} 个最近邻认为是 {outcome}。</translation>
</message>
<message>
<source>Join a file of annotations…</source>
<translation>合并注释文件…</translation>
</message>
<message>
<source>Join a file…</source>
<translation>合并文件…</translation>
</message>
<message>
<source>Joined from {file} by {name}, for {n:,} of {rows:,} rows: {names}.</source>
<translation>已按 {name} 合并 {file}，{rows:,} 行中匹配 {n:,} 行，加入的列：{names}。</translation>
</message>
<message>
<source>Joins the leaf above at</source>
<translation>与上一叶节点的合并高度</translation>
</message>
<message>
<source>Journals ask for 300 or more.</source>
<translation>期刊通常要求 300 或以上。</translation>
</message>
<message>
<source>K is chosen on the training rows, never on the test rows.</source>
<translation>K 只在训练行上选择，绝不使用测试行。</translation>
</message>
<message>
<source>K sweep</source>
<translation>K 值扫描</translation>
</message>
<message>
<source>K-th distance</source>
<translation>第 K 近邻距离</translation>
</message>
<message>
<source>KNN</source>
<translation>KNN</translation>
</message>
<message>
<source>KNN regression</source>
<translation>KNN 回归</translation>
</message>
<message>
<source>Keep together</source>
<translation>划分时不拆开</translation>
</message>
<message>
<source>Keep {n}</source>
<translation>保留 {n} 个</translation>
</message>
<message>
<source>Kernel</source>
<translation>核函数</translation>
</message>
<message>
<source>Kernel PCA</source>
<translation>核 PCA</translation>
</message>
<message>
<source>Kernel PCA (RBF)</source>
<translation>核 PCA（RBF）</translation>
</message>
<message>
<source>Kernel PCA fitted on {n:,} landmark rows.</source>
<translation>核 PCA 在 {n:,} 个地标行上拟合。</translation>
</message>
<message>
<source>Kernel PCA has no directions among the columns. Choose linear PCA.</source>
<translation>核 PCA 在原始列中没有方向。请选择线性 PCA。</translation>
</message>
<message>
<source>Kernel PCA is the non-linear fold: it can straighten rings and curves.</source>
<translation>核 PCA 是非线性折叠，能把圆环和曲线拉直。</translation>
</message>
<message>
<source>Kernel-folded</source>
<translation>核折叠</translation>
</message>
<message>
<source>Kind of fold</source>
<translation>折叠方式</translation>
</message>
<message>
<source>Known: N(0, 1)</source>
<translation>已知：N(0, 1)</translation>
</message>
<message>
<source>LDA</source>
<translation>线性判别分析</translation>
</message>
<message>
<source>LDA needs classes. For a numeric target, use PLS.</source>
<translation>线性判别分析需要类别。数值目标请用偏最小二乘。</translation>
</message>
<message>
<source>LDA needs far more rows than columns. Where they are fewer, validation picks a number of components.</source>
<translation>线性判别分析要求样本数远多于特征数；否则由交叉验证选择主成分个数。</translation>
</message>
<message>
<source>LDA works on {n} principal {n:component|components}.</source>
<translation>线性判别分析在 {n} 个主成分上进行。</translation>
</message>
<message>
<source>Lab</source>
<translation>实验</translation>
</message>
<message>
<source>Labellings that a plane parts</source>
<translation>可被平面分开的标记</translation>
</message>
<message>
<source>Laplacian</source>
<translation>拉普拉斯</translation>
</message>
<message>
<source>Largest K</source>
<translation>最大的 K</translation>
</message>
<message>
<source>Largest effect: {name} is commoner in {group} than in {others} (Cohen's h {size}).</source>
<translation>效应量最大的是 {name}：在“{group}”中比在“{others}”中更常见（Cohen's h = {size}）。</translation>
</message>
<message>
<source>Largest effect: {name} is higher in {group} than in {others} (Hedges' g {size}).</source>
<translation>效应量最大的是 {name}：“{group}”高于“{others}”（Hedges' g = {size}）。</translation>
</message>
<message>
<source>Largest effect: {name} is lower in {group} than in {others} (Hedges' g {size}).</source>
<translation>效应量最大的是 {name}：“{group}”低于“{others}”（Hedges' g = {size}）。</translation>
</message>
<message>
<source>Largest effect: {name} is rarer in {group} than in {others} (Cohen's h {size}).</source>
<translation>效应量最大的是 {name}：在“{group}”中比在“{others}”中更少见（Cohen's h = {size}）。</translation>
</message>
<message>
<source>Largest k</source>
<translation>最大的 k</translation>
</message>
<message>
<source>Last</source>
<translation>最后</translation>
</message>
<message>
<source>Lead</source>
<translation>领先幅度</translation>
</message>
<message>
<source>Leaf</source>
<translation>叶节点</translation>
</message>
<message>
<source>Learned fold</source>
<translation>学习折叠</translation>
</message>
<message>
<source>Learned prototypes</source>
<translation>原型学习</translation>
</message>
<message>
<source>Learned prototypes need classes. For a numeric target, use PLS.</source>
<translation>原型学习需要类别。数值型目标请使用 PLS。</translation>
</message>
<message>
<source>Learning rate</source>
<translation>学习率</translation>
</message>
<message>
<source>Learning: round {round} of {n}.</source>
<translation>学习中：第 {round} 轮，共 {n} 轮。</translation>
</message>
<message>
<source>Least squares</source>
<translation>最小二乘</translation>
</message>
<message>
<source>Least squares needs at least two rows more than columns.</source>
<translation>最小二乘要求行数至少比列数多 2。</translation>
</message>
<message>
<source>Least squares relabels the same rows with its fit plus noise. The normal draws fresh rows.</source>
<translation>最小二乘用拟合值加噪声给同一批行重新标值；正态分布则抽取新的行。</translation>
</message>
<message>
<source>Leave it empty for foldgui's own label.</source>
<translation>留空则使用 foldgui 自己的标签。</translation>
</message>
<message>
<source>Leave one out</source>
<translation>留一法</translation>
</message>
<message>
<source>Leave out</source>
<translation>排除</translation>
</message>
<message>
<source>Leave out training outliers</source>
<translation>排除训练集中的离群点</translation>
</message>
<message>
<source>Leave the outliers out</source>
<translation>排除这些异常值</translation>
</message>
<message>
<source>Leave the selected rows out</source>
<translation>排除选中的行</translation>
</message>
<message>
<source>Leave those rows out</source>
<translation>排除这些行</translation>
</message>
<message>
<source>Leave those rows out instead</source>
<translation>改为排除这些行</translation>
</message>
<message>
<source>Left out as too large, with more than {limit:,} pixels: {names}.</source>
<translation>以下图片超过 {limit:,} 像素，因过大而未读入：{names}。</translation>
</message>
<message>
<source>Left out, as only MATLAB can read such tables, strings or nested data: {names}. In MATLAB, export a table with writetable, or convert with double or cellstr and save again.</source>
<translation>以下变量是只有 MATLAB 才能读取的表、字符串或嵌套数据，未读入：{names}。请在 MATLAB 中用 writetable 导出表，或用 double、cellstr 转换后重新保存。</translation>
</message>
<message>
<source>Left out, as pickled Python objects are not safe to open: {names}. Save them as plain numbers or strings, as with astype(str).</source>
<translation>打开 pickle 的 Python 对象并不安全，以下数组未读入：{names}。请将其保存为普通的数字或字符串，例如使用 astype(str)。</translation>
</message>
<message>
<source>Left out, as they are not pictures of a known kind, or lie deeper than a class's folder: {names}.</source>
<translation>以下内容不是已知格式的图片，或位于类别文件夹的更深层，未读入：{names}。</translation>
</message>
<message>
<source>Left out, as they could not be read: {names}.</source>
<translation>以下文件无法读取，已略过：{names}。</translation>
</message>
<message>
<source>Less its neighbours' mean</source>
<translation>减去近邻的均值</translation>
</message>
<message>
<source>Less the known noise</source>
<translation>扣除已知噪声</translation>
</message>
<message>
<source>Lessons</source>
<translation>课程</translation>
</message>
<message>
<source>Lift</source>
<translation>升维</translation>
</message>
<message>
<source>Lift parts classes, and this target is numeric. Boundary shows its tube.</source>
<translation>升维用于分开类别，而此目标是数值。“决策边界”会显示支持向量回归的间隔带。</translation>
</message>
<message>
<source>Light</source>
<translation>浅色</translation>
</message>
<message>
<source>Line {line:,} is not in the encoding {name}.</source>
<translation>第 {line:,} 行不是 {name} 编码。</translation>
</message>
<message>
<source>Line {line} of the lab: {why}</source>
<translation>实验文件第 {line} 行：{why}</translation>
</message>
<message>
<source>Linear</source>
<translation>线性</translation>
</message>
<message>
<source>Linear PCA</source>
<translation>线性 PCA</translation>
</message>
<message>
<source>Linear SVM</source>
<translation>线性 SVM</translation>
</message>
<message>
<source>Linear regression</source>
<translation>线性回归</translation>
</message>
<message>
<source>Lines and markers follow it.</source>
<translation>线条和标记随之缩放。</translation>
</message>
<message>
<source>Linkage</source>
<translation>连接方法</translation>
</message>
<message>
<source>List</source>
<translation>列出</translation>
</message>
<message>
<source>Listed more than once, alike: {names}.</source>
<translation>重复出现且内容相同：{names}。</translation>
</message>
<message>
<source>Local outlier factor</source>
<translation>局部异常因子</translation>
</message>
<message>
<source>Logarithm</source>
<translation>取对数</translation>
</message>
<message>
<source>Logged</source>
<translation>已取对数</translation>
</message>
<message>
<source>Lone outlier</source>
<translation>孤点</translation>
</message>
<message>
<source>Look for the elbow, where the error stops falling steeply.</source>
<translation>请寻找“肘部”，即误差不再陡降之处。</translation>
</message>
<message>
<source>Loss when shuffled</source>
<translation>置换后的下降</translation>
</message>
<message>
<source>Low</source>
<translation>下限</translation>
</message>
<message>
<source>MNIST, 5,000 images</source>
<translation>MNIST（5,000 张）</translation>
</message>
<message>
<source>MNIST, all 70,000</source>
<translation>MNIST（全部 70,000 张）</translation>
</message>
<message>
<source>Made with foldgui {version} on {date}.</source>
<translation>由 foldgui {version} 于 {date} 生成。</translation>
</message>
<message>
<source>Mahalanobis</source>
<translation>马氏距离</translation>
</message>
<message>
<source>Majority</source>
<translation>多数表决</translation>
</message>
<message>
<source>Make a class from the selection</source>
<translation>将选中的行设为一类</translation>
</message>
<message>
<source>Make a class…</source>
<translation>设为一类…</translation>
</message>
<message>
<source>Make classes from the row names</source>
<translation>由行名生成类别</translation>
</message>
<message>
<source>Make it the target, in place of {name}</source>
<translation>设为目标，替代 {name}</translation>
</message>
<message>
<source>Make the selection the test rows</source>
<translation>将选中的行设为测试行</translation>
</message>
<message>
<source>Manhattan</source>
<translation>曼哈顿距离</translation>
</message>
<message>
<source>Manual</source>
<translation>手册</translation>
</message>
<message>
<source>Many rows of {names} lie among other classes, so none is flagged.</source>
<translation>{names} 有许多样本混在其他类之中，因此一个也不标记。</translation>
</message>
<message>
<source>Map</source>
<translation>分布图</translation>
</message>
<message>
<source>Mark</source>
<translation>批改</translation>
</message>
<message>
<source>Mark a folder of hand-ins…</source>
<translation>批改一个文件夹的作业…</translation>
</message>
<message>
<source>Matched {n:,} {n:column|columns} by a similar name, such as “{theirs}” for “{ours}”. No unit was converted.</source>
<translation>按相近的名称匹配了 {n:,} 列，例如把“{theirs}”当作“{ours}”。未换算任何单位。</translation>
</message>
<message>
<source>Mean</source>
<translation>均值</translation>
</message>
<message>
<source>Mean of the runs</source>
<translation>各次模拟的均值</translation>
</message>
<message>
<source>Mean of Σe</source>
<translation>Σe 的均值</translation>
</message>
<message>
<source>Mean of Σe²</source>
<translation>Σe² 的均值</translation>
</message>
<message>
<source>Mean or share: {group}</source>
<translation>均值或占比：{group}</translation>
</message>
<message>
<source>Mean score</source>
<translation>平均得分</translation>
</message>
<message>
<source>Mean silhouette</source>
<translation>平均轮廓系数</translation>
</message>
<message>
<source>Mean: {group}</source>
<translation>均值：{group}</translation>
</message>
<message>
<source>Measurably missed too: {names}.</source>
<translation>同样有显著影响的还有：{names}。</translation>
</message>
<message>
<source>Measurably worse</source>
<translation>显著更差</translation>
</message>
<message>
<source>Measure</source>
<translation>指标</translation>
</message>
<message>
<source>Measured on {n:,} of the held-out rows.</source>
<translation>用 {n:,} 个留出样本测得。</translation>
</message>
<message>
<source>Mercer</source>
<translation>Mercer 条件</translation>
</message>
<message>
<source>Merge height</source>
<translation>合并高度</translation>
</message>
<message>
<source>Merge names that differ in case</source>
<translation>合并仅大小写不同的名称</translation>
</message>
<message>
<source>Merges tie at this cut, so other clusters would do as well.</source>
<translation>切割处有高度相同的合并，因此其他分法同样成立。</translation>
</message>
<message>
<source>Merging needs at least two rows.</source>
<translation>归并至少需要两行。</translation>
</message>
<message>
<source>Merging takes at most {most:,} columns.</source>
<translation>归并最多支持 {most:,} 列。</translation>
</message>
<message>
<source>Method</source>
<translation>方法</translation>
</message>
<message>
<source>Minkowski</source>
<translation>闵可夫斯基距离</translation>
</message>
<message>
<source>Mistakes</source>
<translation>错误</translation>
</message>
<message>
<source>Mixes in real rows</source>
<translation>混入真实的行</translation>
</message>
<message>
<source>Model</source>
<translation>模型</translation>
</message>
<message>
<source>Model F</source>
<translation>模型 F</translation>
</message>
<message>
<source>More</source>
<translation>更多</translation>
</message>
<message>
<source>Most typical rows</source>
<translation>最典型的行</translation>
</message>
<message>
<source>Move</source>
<translation>移动</translation>
</message>
<message>
<source>Move up</source>
<translation>上移</translation>
</message>
<message>
<source>Moves the rows between the two folds.</source>
<translation>让样本在两种折叠之间移动。</translation>
</message>
<message>
<source>Moving K needs no new search. Automatic is the choice of validation.</source>
<translation>改变 K 无需重新搜索。留空则采用验证选出的 K。</translation>
</message>
<message>
<source>My classes</source>
<translation>自定类别</translation>
</message>
<message>
<source>Name</source>
<translation>名称</translation>
</message>
<message>
<source>Name of the class</source>
<translation>类别名称</translation>
</message>
<message>
<source>Name the rows</source>
<translation>标出行名</translation>
</message>
<message>
<source>Nearest</source>
<translation>最近</translation>
</message>
<message>
<source>Negative</source>
<translation>负</translation>
</message>
<message>
<source>Neighbouring columns are averaged, {n:,} at a time.</source>
<translation>相邻的列每 {n:,} 列取一次平均值。</translation>
</message>
<message>
<source>Neighbours</source>
<translation>近邻</translation>
</message>
<message>
<source>Neighbours K</source>
<translation>近邻数 K</translation>
</message>
<message>
<source>Neighbours in {name} are alike, so blocks of time are held out.</source>
<translation>{name} 相邻的样本很相似，因此按整段时间留出。</translation>
</message>
<message>
<source>Neighbours share their {target} in {after:.0%} of cases here, and {before:.0%} in the full space.</source>
<translation>近邻的 {target} 相同的比例在图中为 {after:.0%}，在完整空间中为 {before:.0%}。</translation>
</message>
<message>
<source>Never found: {names}.</source>
<translation>从未识别出：{names}。</translation>
</message>
<message>
<source>Never seen in training, so always wrong: {names}.</source>
<translation>以下类别未在训练中出现，必然判错：{names}。</translation>
</message>
<message>
<source>New class</source>
<translation>新类别</translation>
</message>
<message>
<source>New window</source>
<translation>新建窗口</translation>
</message>
<message>
<source>Next</source>
<translation>下一步</translation>
</message>
<message>
<source>No</source>
<translation>否</translation>
</message>
<message>
<source>No answers</source>
<translation>没有答案</translation>
</message>
<message>
<source>No clear gap is found among the rows, so a cut may only divide one cloud.</source>
<translation>各行之间未发现明显的间隙，切割可能只是把同一团数据分开。</translation>
</message>
<message>
<source>No closed form applies here.</source>
<translation>此处没有适用的解析式。</translation>
</message>
<message>
<source>No clusters are found: no clear gap lies between the groups that k-means makes.</source>
<translation>未发现聚类：K均值分出的各组之间没有明显的间隔。</translation>
</message>
<message>
<source>No column of {total:,} differs by {by} beyond chance (q &lt; 0.05).</source>
<translation>按 {by} 分组，{total:,} 列中没有一列差异显著（q &lt; 0.05）。</translation>
</message>
<message>
<source>No eigenvalue is negative: on these rows Mercer's condition holds.</source>
<translation>没有负特征值：在这些行上，Mercer 条件成立。</translation>
</message>
<message>
<source>No file matches {pattern}.</source>
<translation>没有与 {pattern} 匹配的文件。</translation>
</message>
<message>
<source>No fold</source>
<translation>不折叠</translation>
</message>
<message>
<source>No header was found, so the columns are numbered.</source>
<translation>未找到表头，各列按顺序编号。</translation>
</message>
<message>
<source>No held-out row is of the class “{name}”.</source>
<translation>留出样本中没有“{name}”类。</translation>
</message>
<message>
<source>No matching label file was found beside the images.</source>
<translation>在图像文件旁没有找到对应的标签文件。</translation>
</message>
<message>
<source>No name in {name} has such a part.</source>
<translation>{name} 中的名称都没有这一部分。</translation>
</message>
<message>
<source>No p-values: clusters are made to differ in these columns, even in noise.</source>
<translation>不给出 p 值：聚类本就是按这些列划分的，即使是噪声也会有差异。</translation>
</message>
<message>
<source>No p-values: copies of one row lie in several groups.</source>
<translation>不给出 p 值：同一行的副本分属多个组。</translation>
</message>
<message>
<source>No p-values: neighbours in {name} are alike, and so not independent.</source>
<translation>不给出 p 值：{name} 相邻的行彼此相似，并不独立。</translation>
</message>
<message>
<source>No p-values: rows that are picked by these columns differ in them anyway.</source>
<translation>不给出 p 值：依据这些列选出的行，在这些列上必然有差异。</translation>
</message>
<message>
<source>No p-values: rows with the same {name} lie in several groups.</source>
<translation>不给出 p 值：{name} 相同的行分属多个组。</translation>
</message>
<message>
<source>No p-values: the rows that did not fit their class were left out.</source>
<translation>不给出 p 值：与所属类别不符的行已被排除。</translation>
</message>
<message>
<source>No p-values: these rows were made or picked by a model.</source>
<translation>不给出 p 值：这些行由模型生成或挑选。</translation>
</message>
<message>
<source>No p-values: too few independent rows vary.</source>
<translation>不给出 p 值：取值有变化的独立行太少。</translation>
</message>
<message>
<source>No p-values: {name} was made from clusters or a selection, which differ in these columns anyway.</source>
<translation>不给出 p 值：{name} 来自聚类或选中的行，在这些列上必然有差异。</translation>
</message>
<message>
<source>No row has a blank target. Give a file of rows to predict.</source>
<translation>没有目标为空的样本。请提供待预测样本的文件。</translation>
</message>
<message>
<source>No row moves any more.</source>
<translation>不再有行改变聚类。</translation>
</message>
<message>
<source>No row of {file} matches. Here {name} has {ours}; there {other} has {theirs}.</source>
<translation>{file} 中没有匹配的行。当前数据的 {name} 是 {ours}；该文件的 {other} 是 {theirs}。</translation>
</message>
<message>
<source>No single column is measurably missed: the others make up for it, or the rows are too few.</source>
<translation>没有哪一列单独有显著影响：可能是其他列能弥补它，也可能是样本太少。</translation>
</message>
<message>
<source>No training row is of the class “{name}”.</source>
<translation>没有属于“{name}”类的训练行。</translation>
</message>
<message>
<source>No training rows are left. Bring rows back, or fill their gaps.</source>
<translation>没有剩下训练行。请恢复一些行，或填补缺失值。</translation>
</message>
<message>
<source>No, in the rows</source>
<translation>不，每行一个</translation>
</message>
<message>
<source>No, it is a value</source>
<translation>不，是真实值</translation>
</message>
<message>
<source>No, keep them apart</source>
<translation>不，分开</translation>
</message>
<message>
<source>No, not measured</source>
<translation>不，是未测量</translation>
</message>
<message>
<source>Node</source>
<translation>节点</translation>
</message>
<message>
<source>Noise mean</source>
<translation>噪声均值</translation>
</message>
<message>
<source>Noise spread</source>
<translation>噪声标准差</translation>
</message>
<message>
<source>Noisy curve</source>
<translation>带噪声的曲线</translation>
</message>
<message>
<source>Noisy line</source>
<translation>带噪声的直线</translation>
</message>
<message>
<source>Noisy moons</source>
<translation>带噪声的月牙</translation>
</message>
<message>
<source>None</source>
<translation>无</translation>
</message>
<message>
<source>None of the pictures in the folder could be read.</source>
<translation>文件夹中的图片都无法读取。</translation>
</message>
<message>
<source>None of {n:,} candidates does better.</source>
<translation>{n:,} 个候选模型都不比猜测好。</translation>
</message>
<message>
<source>None: one column</source>
<translation>无：只有一列</translation>
</message>
<message>
<source>Normal quantile</source>
<translation>正态分位数</translation>
</message>
<message>
<source>Not a kernel: {n} {n:eigenvalue is|eigenvalues are} negative, down to {least:.3g}, so the problem is not convex.</source>
<translation>不是核函数：有 {n} 个负特征值，最小为 {least:.3g}，因此问题不是凸的。</translation>
</message>
<message>
<source>Not added, as the data hold the same: {names}.</source>
<translation>数据中已有相同的列，未加入：{names}。</translation>
</message>
<message>
<source>Not kept, as the file no longer has {n:this column|these columns}: {edit} of {names}.</source>
<translation>文件中已没有相应的列，未能保留 {names} 的{edit}。</translation>
</message>
<message>
<source>Not kept, as {n:its row|their rows} could not be found again: your values of {name} for {names}.</source>
<translation>找不到原来的行，未能保留您为 {names} 填写的 {name}。</translation>
</message>
<message>
<source>Not kept: the test rows of {name}. {why}</source>
<translation>未能保留来自 {name} 的测试行。{why}</translation>
</message>
<message>
<source>Not kept: {edit} of {names}. {why}</source>
<translation>未能保留 {names} 的{edit}。{why}</translation>
</message>
<message>
<source>Not scaled.</source>
<translation>未缩放。</translation>
</message>
<message>
<source>Not yet. Look at the result again.</source>
<translation>还不对，请再看看结果。</translation>
</message>
<message>
<source>Notes for the report</source>
<translation>写入报告的笔记</translation>
</message>
<message>
<source>Notes on {name}</source>
<translation>关于 {name} 的笔记</translation>
</message>
<message>
<source>Nothing</source>
<translation>无</translation>
</message>
<message>
<source>Nothing to predict from.</source>
<translation>没有可用于预测的值。</translation>
</message>
<message>
<source>Number</source>
<translation>数值</translation>
</message>
<message>
<source>Numbers stored</source>
<translation>存储的数字个数</translation>
</message>
<message>
<source>Objective</source>
<translation>目标函数</translation>
</message>
<message>
<source>Observed less predicted</source>
<translation>观测值减预测值</translation>
</message>
<message>
<source>Observed less predicted: {residual:.3g}
Weight α − α*: {weight:.4g}</source>
<translation>观测值减预测值：{residual:.3g}
权重 α − α*：{weight:.4g}</translation>
</message>
<message>
<source>Of {rows:,} rows, {far:,} lie beyond the 95% limit of T², and {off:,} beyond that of Q.</source>
<translation>{rows:,} 个样本中，{far:,} 个超出 T² 的 95% 控制限，{off:,} 个超出 Q 的控制限。</translation>
</message>
<message>
<source>On average, no order's mean is closer than the sample's.</source>
<translation>平均而言，没有哪一阶的均值比样本更接近总体。</translation>
</message>
<message>
<source>On categories alone, this is multiple correspondence analysis (MCA).</source>
<translation>特征全是类别，因此这是多重对应分析（MCA）。</translation>
</message>
<message>
<source>On numbers and categories, this is factor analysis of mixed data (FAMD).</source>
<translation>特征兼有数值和类别，因此这是混合数据因子分析（FAMD）。</translation>
</message>
<message>
<source>On or inside the margin</source>
<translation>位于间隔上或间隔内</translation>
</message>
<message>
<source>On the test rows it loses more than is allowed: {value:.1f} points.</source>
<translation>它在测试集上损失 {value:.1f} 个百分点，超出了允许范围。</translation>
</message>
<message>
<source>One column of a journal is about 85 mm.</source>
<translation>期刊的单栏宽度约为 85 毫米。</translation>
</message>
<message>
<source>One for each class, from a normal fitted to its scores.</source>
<translation>每个类别一个，来自对其得分拟合的正态分布。</translation>
</message>
<message>
<source>One method in four spaces: changing the space changes what is easy to cluster.</source>
<translation>同一方法，四种空间：空间变了，容易聚类的结构也随之改变。</translation>
</message>
<message>
<source>One step back</source>
<translation>后退一步</translation>
</message>
<message>
<source>One step on</source>
<translation>前进一步</translation>
</message>
<message>
<source>Only copies</source>
<translation>仅重复的行</translation>
</message>
<message>
<source>Only gaps were filled, as the data have {names} already.</source>
<translation>数据中已有 {names}，只补上了其中的缺失值。</translation>
</message>
<message>
<source>Only one column can be the target.</source>
<translation>只能有一列作为目标。</translation>
</message>
<message>
<source>Only one training row, so wrong in validation: {names}.</source>
<translation>以下类别只有一个训练行，验证时必然判错：{names}。</translation>
</message>
<message>
<source>Only support vectors</source>
<translation>只留支持向量</translation>
</message>
<message>
<source>Only the classes {a} and {b} take part.</source>
<translation>只有 {a} 和 {b} 两个类别参与。</translation>
</message>
<message>
<source>Only the first page or frame was read of {names}.</source>
<translation>{names} 只读入了第一页或第一帧。</translation>
</message>
<message>
<source>Only the support vectors</source>
<translation>只用支持向量</translation>
</message>
<message>
<source>Only the {n:,} test rows are drawn and counted.</source>
<translation>只画出并统计 {n:,} 个测试样本。</translation>
</message>
<message>
<source>Open</source>
<translation>打开</translation>
</message>
<message>
<source>Open MNIST</source>
<translation>打开 MNIST</translation>
</message>
<message>
<source>Open a file</source>
<translation>打开文件</translation>
</message>
<message>
<source>Open a folder of images…</source>
<translation>打开图像文件夹…</translation>
</message>
<message>
<source>Open a lab file</source>
<translation>打开实验文件</translation>
</message>
<message>
<source>Open a lab file…</source>
<translation>打开实验文件…</translation>
</message>
<message>
<source>Open the best in its panel</source>
<translation>在其面板中打开最佳模型</translation>
</message>
<message>
<source>Open them as the data</source>
<translation>作为数据打开</translation>
</message>
<message>
<source>Open…</source>
<translation>打开…</translation>
</message>
<message>
<source>Or click a mistake.</source>
<translation>也可以点击一个错误。</translation>
</message>
<message>
<source>Or click a point of the chart.</source>
<translation>也可以点击图中的点。</translation>
</message>
<message>
<source>Or click a row of the ranked list.</source>
<translation>也可以点击排序列表中的一行。</translation>
</message>
<message>
<source>Or drag the picture.</source>
<translation>也可以直接拖动图形。</translation>
</message>
<message>
<source>Or drag the threshold. Automatic flags only the rows that lie far beyond the rest.</source>
<translation>也可以拖动阈值。“自动”只标出远远超出其余各行的行。</translation>
</message>
<message>
<source>Orange ones are supplementary: they took no part in the fold.</source>
<translation>橙色的是辅助变量，没有参与折叠。</translation>
</message>
<message>
<source>Order</source>
<translation>阶</translation>
</message>
<message>
<source>Order {n}</source>
<translation>第 {n} 阶</translation>
</message>
<message>
<source>Order {n} has mean {mean:z.2f} and variance {variance:.3g}. Less the known noise that is {mean_back:z.2f} and {variance_back:.3g}; the sample has {mean_first:z.2f} and {variance_first:.3g}.</source>
<translation>第 {n} 阶的均值为 {mean:z.2f}，方差为 {variance:.3g}。扣除已知噪声后为 {mean_back:z.2f} 和 {variance_back:.3g}；样本为 {mean_first:z.2f} 和 {variance_first:.3g}。</translation>
</message>
<message>
<source>Orders</source>
<translation>阶数</translation>
</message>
<message>
<source>Original</source>
<translation>原始</translation>
</message>
<message>
<source>Others</source>
<translation>其他</translation>
</message>
<message>
<source>Out of date: working…</source>
<translation>已过时：正在计算…</translation>
</message>
<message>
<source>Outlier</source>
<translation>异常值</translation>
</message>
<message>
<source>Outliers</source>
<translation>异常值</translation>
</message>
<message>
<source>Outliers (%)</source>
<translation>异常值（%）</translation>
</message>
<message>
<source>Over {n} {n:fit|fits} the excess test error goes from {first:.3g} to {last:.3g}.</source>
<translation>经过 {n} 次拟合，超额测试误差从 {first:.3g} 变为 {last:.3g}。</translation>
</message>
<message>
<source>Over {n} {n:fit|fits} the fitted variance goes from {first:.3g} to {last:.3g}.</source>
<translation>经过 {n} 次拟合，拟合的方差从 {first:.3g} 变为 {last:.3g}。</translation>
</message>
<message>
<source>Over {runs:,} {runs:run|runs}, Σe² averages {mean:.4g} at order {n}; theory gives {theory:.4g}.</source>
<translation>在 {runs:,} 次模拟中，第 {n} 阶的 Σe² 平均为 {mean:.4g}；理论值为 {theory:.4g}。</translation>
</message>
<message>
<source>Overfits</source>
<translation>过拟合</translation>
</message>
<message>
<source>PCA</source>
<translation>主成分分析</translation>
</message>
<message>
<source>PCA first, to</source>
<translation>先用 PCA 降到</translation>
</message>
<message>
<source>PCA needs at least two rows.</source>
<translation>主成分分析至少需要两行。</translation>
</message>
<message>
<source>PCA, whitened</source>
<translation>PCA 并白化</translation>
</message>
<message>
<source>PLS</source>
<translation>偏最小二乘</translation>
</message>
<message>
<source>PLS predictions</source>
<translation>PLS 预测</translation>
</message>
<message>
<source>PLS uses {n} {n:component|components}.</source>
<translation>偏最小二乘使用 {n} 个成分。</translation>
</message>
<message>
<source>Paint</source>
<translation>绘制</translation>
</message>
<message>
<source>Paint more</source>
<translation>继续绘制</translation>
</message>
<message>
<source>Paint new data</source>
<translation>绘制新数据</translation>
</message>
<message>
<source>Painted data</source>
<translation>手绘数据</translation>
</message>
<message>
<source>Painting needs data with just two features. Start on an empty plane.</source>
<translation>绘制要求数据恰好有两个特征。可以从空白平面开始。</translation>
</message>
<message>
<source>Parallel analysis suggests none: the first component has no more variance than by chance.</source>
<translation>平行分析建议不保留主成分：第一主成分的方差没有超过随机水平。</translation>
</message>
<message>
<source>Parallel analysis suggests {n}.</source>
<translation>平行分析建议保留 {n} 个。</translation>
</message>
<message>
<source>Pareto</source>
<translation>Pareto 缩放</translation>
</message>
<message>
<source>Pareto scaled.</source>
<translation>已做 Pareto 缩放。</translation>
</message>
<message>
<source>Part</source>
<translation>用途</translation>
</message>
<message>
<source>Part of the name</source>
<translation>名称的哪一部分</translation>
</message>
<message>
<source>Parts</source>
<translation>折数</translation>
</message>
<message>
<source>Passes through the rows.</source>
<translation>把所有行过几遍。</translation>
</message>
<message>
<source>Paste cells as data</source>
<translation>粘贴单元格作为数据</translation>
</message>
<message>
<source>Pasted cells</source>
<translation>粘贴的单元格</translation>
</message>
<message>
<source>Penalty λ</source>
<translation>惩罚系数 λ</translation>
</message>
<message>
<source>Penguins</source>
<translation>企鹅</translation>
</message>
<message>
<source>Percentages were read as they are shown: 12% is 12.</source>
<translation>百分数已按显示的数值读入：12% 为 12。</translation>
</message>
<message>
<source>Perplexity</source>
<translation>困惑度</translation>
</message>
<message>
<source>Perplexity lowered to {most:.3g}, the most that these data allow.</source>
<translation>困惑度已降为 {most:.3g}，这是这些数据允许的最大值。</translation>
</message>
<message>
<source>Picture</source>
<translation>图</translation>
</message>
<message>
<source>Piece {number}</source>
<translation>第 {number} 段</translation>
</message>
<message>
<source>Pin this curve</source>
<translation>固定这条曲线</translation>
</message>
<message>
<source>Play or pause</source>
<translation>播放或暂停</translation>
</message>
<message>
<source>Play the steps: 1. rows collapse into their centres; 2. only the centres are kept; 3. noise about them makes new rows.</source>
<translation>播放各步骤：1. 各行收拢到所属的聚类中心；2. 只保留聚类中心；3. 在其周围加噪声，生成新的行。</translation>
</message>
<message>
<source>Play the steps: 1. rows collapse into their mean; 2. only means and covariances are kept; 3. noise of that covariance makes new rows.</source>
<translation>播放各步骤：1. 各行收拢到均值；2. 只保留均值和协方差；3. 按该协方差加噪声，生成新的行。</translation>
</message>
<message>
<source>Play the steps: 1. rows collapse into their nearest support vectors; 2. only those are kept; 3. noise about them makes new rows.</source>
<translation>播放各步骤：1. 各行收拢到最近的支持向量；2. 只保留支持向量；3. 在其周围加噪声，生成新的行。</translation>
</message>
<message>
<source>Play the steps: 1. rows collapse onto their components; 2. new scores are drawn along those; 3. noise is added.</source>
<translation>播放各步骤：1. 各行投影到主成分上；2. 沿主成分抽取新的得分；3. 加上噪声。</translation>
</message>
<message>
<source>Play the steps: 1. rows drop onto F; 2. new places on F are drawn; 3. noise is added to the target.</source>
<translation>播放各步骤：1. 各行落到 F 上；2. 在 F 上抽取新的位置；3. 给目标加上噪声。</translation>
</message>
<message>
<source>Play through the chain.</source>
<translation>逐阶播放生成器链。</translation>
</message>
<message>
<source>Play through the training.</source>
<translation>逐轮播放训练过程。</translation>
</message>
<message>
<source>Play to watch the points rise.</source>
<translation>播放，看这些点升起。</translation>
</message>
<message>
<source>Play to watch the rows collapse into F and grow again.</source>
<translation>播放以观看各行收拢到 F，再重新生成。</translation>
</message>
<message>
<source>Point: 1,234.5</source>
<translation>句点：1,234.5</translation>
</message>
<message>
<source>Points</source>
<translation>点</translation>
</message>
<message>
<source>Points above the lowest</source>
<translation>高出最低值的百分点</translation>
</message>
<message>
<source>Points that were painted or moved are not in the file, and are gone.</source>
<translation>手绘或移动过的点不在文件中，未能保留。</translation>
</message>
<message>
<source>Polynomial</source>
<translation>多项式</translation>
</message>
<message>
<source>Polynomial regression</source>
<translation>多项式回归</translation>
</message>
<message>
<source>Population</source>
<translation>总体</translation>
</message>
<message>
<source>Positive or zero</source>
<translation>正或零</translation>
</message>
<message>
<source>Power p</source>
<translation>幂 p</translation>
</message>
<message>
<source>Precision</source>
<translation>精确率</translation>
</message>
<message>
<source>Precision–recall: area {area:.3f}</source>
<translation>P-R 曲线：面积 {area:.3f}</translation>
</message>
<message>
<source>Predict a file…</source>
<translation>预测一个文件…</translation>
</message>
<message>
<source>Predict the blank rows</source>
<translation>预测目标为空的样本</translation>
</message>
<message>
<source>Predict {name}</source>
<translation>预测 {name}</translation>
</message>
<message>
<source>Predicted class</source>
<translation>预测类别</translation>
</message>
<message>
<source>Predicted {name}</source>
<translation>{name} 的预测值</translation>
</message>
<message>
<source>Predictions</source>
<translation>预测结果</translation>
</message>
<message>
<source>Prepare</source>
<translation>预处理</translation>
</message>
<message>
<source>Prepared: {steps}.</source>
<translation>预处理：{steps}。</translation>
</message>
<message>
<source>Principal components</source>
<translation>主成分</translation>
</message>
<message>
<source>Probabilistic quotient (PQN)</source>
<translation>概率商归一化（PQN）</translation>
</message>
<message>
<source>Projector mode</source>
<translation>投影模式</translation>
</message>
<message>
<source>Prototypes</source>
<translation>原型</translation>
</message>
<message>
<source>Prototypes per class</source>
<translation>每类原型数</translation>
</message>
<message>
<source>Put this panel beside the others</source>
<translation>把此面板并排放置</translation>
</message>
<message>
<source>Question</source>
<translation>问题</translation>
</message>
<message>
<source>Questions</source>
<translation>题数</translation>
</message>
<message>
<source>RBF</source>
<translation>RBF（高斯）</translation>
</message>
<message>
<source>RBF SVM</source>
<translation>RBF 核 SVM</translation>
</message>
<message>
<source>ROC-AUC for {target} = {name}: {value:.3f} {where} (95% interval {low:.3f} to {high:.3f}); guessing gets 0.5.</source>
<translation>{target} = {name} 的 ROC-AUC：{value:.3f}（{where}；95% 置信区间 {low:.3f} 至 {high:.3f}）；猜测为 0.5。</translation>
</message>
<message>
<source>ROC: area {area:.3f}</source>
<translation>ROC 曲线：面积 {area:.3f}</translation>
</message>
<message>
<source>Random rows</source>
<translation>随机的行</translation>
</message>
<message>
<source>Random rows in a cube</source>
<translation>立方体中的随机点</translation>
</message>
<message>
<source>Range 0 to 1</source>
<translation>缩放到 0 至 1</translation>
</message>
<message>
<source>Rank</source>
<translation>序号</translation>
</message>
<message>
<source>Ranked list</source>
<translation>排序列表</translation>
</message>
<message>
<source>Ranking</source>
<translation>排名</translation>
</message>
<message>
<source>Raw</source>
<translation>原始</translation>
</message>
<message>
<source>Read the array “{name}”, one of {n}. Import options offers the others.</source>
<translation>读取了数组“{name}”（共 {n} 个）。可在导入选项中选择其他数组。</translation>
</message>
<message>
<source>Read the sheet “{name}”, one of {n}. Import options offers the others.</source>
<translation>读取了工作表“{name}”（共 {n} 张）。可在导入选项中选择其他工作表。</translation>
</message>
<message>
<source>Read “{name}” as {n:,} {n:picture|pictures} of {w} × {h}. “Samples are in columns”, in Import options, counts them along the other end of the array.</source>
<translation>已将“{name}”读为 {n:,} 张 {w} × {h} 的图片。在导入选项中选择“样本按列排放”，可改按数组另一端的维度计数。</translation>
</message>
<message>
<source>Reading</source>
<translation>正在读取</translation>
</message>
<message>
<source>Real and generated</source>
<translation>真实与生成</translation>
</message>
<message>
<source>Real rows</source>
<translation>真实的行</translation>
</message>
<message>
<source>Recall</source>
<translation>召回率</translation>
</message>
<message>
<source>Recent files</source>
<translation>最近的文件</translation>
</message>
<message>
<source>Recover it</source>
<translation>恢复</translation>
</message>
<message>
<source>Red is positive and blue negative.</source>
<translation>红色为正，蓝色为负。</translation>
</message>
<message>
<source>Redo</source>
<translation>重做</translation>
</message>
<message>
<source>Refit at each order</source>
<translation>每阶重新拟合</translation>
</message>
<message>
<source>Regression needs a target of numbers. Choose another model or target.</source>
<translation>回归需要数值型目标。请换一个模型或目标。</translation>
</message>
<message>
<source>Reload</source>
<translation>重新读取</translation>
</message>
<message>
<source>Remark</source>
<translation>备注</translation>
</message>
<message>
<source>Remove</source>
<translation>删除</translation>
</message>
<message>
<source>Remove the fold</source>
<translation>取消折叠</translation>
</message>
<message>
<source>Remove the pins</source>
<translation>移除固定的曲线</translation>
</message>
<message>
<source>Rename or merge classes</source>
<translation>重命名或合并类别</translation>
</message>
<message>
<source>Renamed, as the data use the name already: {names}.</source>
<translation>因与已有列重名，已改名为：{names}。</translation>
</message>
<message>
<source>Replace it</source>
<translation>替换</translation>
</message>
<message>
<source>Replaces the last</source>
<translation>取代上一阶</translation>
</message>
<message>
<source>Report</source>
<translation>报告</translation>
</message>
<message>
<source>Report…</source>
<translation>报告…</translation>
</message>
<message>
<source>Reset the layout</source>
<translation>重置布局</translation>
</message>
<message>
<source>Residual Q, off the fold</source>
<translation>残差 Q（主成分空间外）</translation>
</message>
<message>
<source>Residual quantile</source>
<translation>残差分位数</translation>
</message>
<message>
<source>Residual, in noise spreads</source>
<translation>残差（以噪声标准差计）</translation>
</message>
<message>
<source>Residuals</source>
<translation>残差</translation>
</message>
<message>
<source>Rewind</source>
<translation>回到开头</translation>
</message>
<message>
<source>Right at the first try</source>
<translation>一次答对题数</translation>
</message>
<message>
<source>Right.</source>
<translation>正确。</translation>
</message>
<message>
<source>Role</source>
<translation>角色</translation>
</message>
<message>
<source>Rolled-up sheet</source>
<translation>瑞士卷</translation>
</message>
<message>
<source>Round</source>
<translation>轮次</translation>
</message>
<message>
<source>Row</source>
<translation>行号</translation>
</message>
<message>
<source>Row {n:,}</source>
<translation>第 {n:,} 行</translation>
</message>
<message>
<source>Row {n:,} does not take part. Choose another.</source>
<translation>第 {n:,} 行没有参与计算，请另选一行。</translation>
</message>
<message>
<source>Row {name} is rebuilt worst.</source>
<translation>重建得最差的是行 {name}。</translation>
</message>
<message>
<source>Row {name} is {truth}; its {k} nearest {k:neighbour says|neighbours say} {outcome}.</source>
<translation>行 {name} 是 {truth}；它的 {k} 个最近邻认为是 {outcome}。</translation>
</message>
<message>
<source>Row {name} scores {score:.4g}, number {rank:,} of {rows:,}. Its neighbours are the rows {names}.</source>
<translation>行 {name} 的得分为 {score:.4g}，在 {rows:,} 行中排第 {rank:,}。它的近邻是行 {names}。</translation>
</message>
<message>
<source>Row {row:,} has {n} {n:cell|cells} where the others have {width}: “{example}”. Check the separator and the quotes.</source>
<translation>第 {row:,} 行有 {n} 个单元格，而其他行有 {width} 个：“{example}”。请检查分隔符和引号。</translation>
</message>
<message>
<source>Rows</source>
<translation>行数</translation>
</message>
<message>
<source>Rows are assigned at odd steps, and centres move at even ones.</source>
<translation>奇数步分配各行，偶数步移动聚类中心。</translation>
</message>
<message>
<source>Rows are numbered from 0 to {last:,}.</source>
<translation>行号的范围是 0 到 {last:,}。</translation>
</message>
<message>
<source>Rows in each step.</source>
<translation>每一步使用的行数。</translation>
</message>
<message>
<source>Rows left out</source>
<translation>排除的行</translation>
</message>
<message>
<source>Rows that are close in {name} are alike, which may flatter the score. Is it time?</source>
<translation>{name} 相近的样本很相似，可能使得分偏高。它表示时间吗？</translation>
</message>
<message>
<source>Rows that share a line of the heat map are averaged.</source>
<translation>热图中落在同一条线上的行取平均值。</translation>
</message>
<message>
<source>Rows to predict</source>
<translation>要预测的行</translation>
</message>
<message>
<source>Rows to skip above</source>
<translation>跳过上方的行数</translation>
</message>
<message>
<source>Rows to skip below</source>
<translation>跳过下方的行数</translation>
</message>
<message>
<source>Rows were still moving after {n:,} steps.</source>
<translation>{n:,} 步之后仍有行在改变聚类。</translation>
</message>
<message>
<source>Rows with a higher score are called that class. Automatic is 0, where the model itself decides.</source>
<translation>得分高于阈值的样本判为正类。“自动”为 0，即模型本身的判定。</translation>
</message>
<message>
<source>Rows with gaps</source>
<translation>有缺失的行</translation>
</message>
<message>
<source>Rows with the same {name} are alike, which may flatter the score. Must it hold for a new {name}?</source>
<translation>{name} 相同的样本很相似，可能使得分偏高。模型要用于新的 {name} 吗？</translation>
</message>
<message>
<source>Rows with the same {name} count once: {n:,}.</source>
<translation>{name} 相同的行只计一次，共 {n:,} 个。</translation>
</message>
<message>
<source>Rows with the same {name} stay together in every split.</source>
<translation>{name} 相同的行在每次划分中都在同一侧。</translation>
</message>
<message>
<source>Rows, class by class</source>
<translation>各行（按类别排列）</translation>
</message>
<message>
<source>Run again</source>
<translation>重新运行</translation>
</message>
<message>
<source>Runs</source>
<translation>模拟次数</translation>
</message>
<message>
<source>Runs whose mean is closer than the sample's</source>
<translation>均值比样本更接近总体的模拟</translation>
</message>
<message>
<source>SVG and PDF stay sharp at any size.</source>
<translation>SVG 和 PDF 放大后依然清晰。</translation>
</message>
<message>
<source>SVM</source>
<translation>SVM</translation>
</message>
<message>
<source>Samples</source>
<translation>示例数据</translation>
</message>
<message>
<source>Samples are in columns</source>
<translation>样本按列排放</translation>
</message>
<message>
<source>Sampling bias</source>
<translation>抽样偏差</translation>
</message>
<message>
<source>Save</source>
<translation>保存</translation>
</message>
<message>
<source>Save as…</source>
<translation>另存为…</translation>
</message>
<message>
<source>Save generated rows…</source>
<translation>保存生成的行…</translation>
</message>
<message>
<source>Save the fold…</source>
<translation>保存折叠…</translation>
</message>
<message>
<source>Save the predictions…</source>
<translation>保存预测结果…</translation>
</message>
<message>
<source>Save the prepared rows…</source>
<translation>保存预处理后的数据…</translation>
</message>
<message>
<source>Save the prototypes…</source>
<translation>保存原型…</translation>
</message>
<message>
<source>Save the ranking…</source>
<translation>保存排名…</translation>
</message>
<message>
<source>Save the table</source>
<translation>保存表格</translation>
</message>
<message>
<source>Save the table…</source>
<translation>保存表格…</translation>
</message>
<message>
<source>Save them…</source>
<translation>保存…</translation>
</message>
<message>
<source>Save your work first?</source>
<translation>要先保存当前的工作吗？</translation>
</message>
<message>
<source>Saved {name}.</source>
<translation>已保存 {name}。</translation>
</message>
<message>
<source>Saving</source>
<translation>正在保存</translation>
</message>
<message>
<source>Scaled to the range 0 to 1.</source>
<translation>已缩放到 0 至 1。</translation>
</message>
<message>
<source>Scaled value</source>
<translation>缩放后的值</translation>
</message>
<message>
<source>Scaling</source>
<translation>缩放</translation>
</message>
<message>
<source>Score</source>
<translation>得分</translation>
</message>
<message>
<source>Score for {name}</source>
<translation>{name} 的得分</translation>
</message>
<message>
<source>Score {score:.4g}</source>
<translation>得分 {score:.4g}</translation>
</message>
<message>
<source>Scored by</source>
<translation>评分模型</translation>
</message>
<message>
<source>Scores</source>
<translation>得分</translation>
</message>
<message>
<source>Scree</source>
<translation>碎石图</translation>
</message>
<message>
<source>Searching.</source>
<translation>正在搜索。</translation>
</message>
<message>
<source>Searching; the curves firm up as rows come in.</source>
<translation>正在搜索；曲线会随着行数增加而稳定。</translation>
</message>
<message>
<source>Second branch</source>
<translation>第二分支</translation>
</message>
<message>
<source>See the fold</source>
<translation>观察折叠</translation>
</message>
<message>
<source>See the full model</source>
<translation>查看完整模型</translation>
</message>
<message>
<source>Seed</source>
<translation>随机种子</translation>
</message>
<message>
<source>Select</source>
<translation>选择</translation>
</message>
<message>
<source>Select nothing</source>
<translation>取消选择</translation>
</message>
<message>
<source>Select some rows first, in a picture or in the Table.</source>
<translation>请先在图中或表格中选中一些行。</translation>
</message>
<message>
<source>Select some rows, and press “What differs?” under the selection.</source>
<translation>请先选中一些行，再点击“选中的行”下方的“有何差异？”。</translation>
</message>
<message>
<source>Selected</source>
<translation>选中的行</translation>
</message>
<message>
<source>Selection</source>
<translation>选中的行</translation>
</message>
<message>
<source>Selection: {n:,} {n:row|rows}</source>
<translation>已选中 {n:,} 行</translation>
</message>
<message>
<source>Semicolon</source>
<translation>分号</translation>
</message>
<message>
<source>Separating plane</source>
<translation>分离平面</translation>
</message>
<message>
<source>Separator</source>
<translation>分隔符</translation>
</message>
<message>
<source>Series</source>
<translation>系列</translation>
</message>
<message>
<source>Set aside {n:,} {n:column that is no sample|columns that are no samples}: {names}.</source>
<translation>已搁置 {n:,} 个不是样本的列：{names}。</translation>
</message>
<message>
<source>Set it up</source>
<translation>准备好本步</translation>
</message>
<message>
<source>Set it up again</source>
<translation>重新准备本步</translation>
</message>
<message>
<source>Settings</source>
<translation>设置</translation>
</message>
<message>
<source>Share</source>
<translation>占比</translation>
</message>
<message>
<source>Share of real rows</source>
<translation>真实行的比例</translation>
</message>
<message>
<source>Share of runs that are closer</source>
<translation>更接近总体的模拟占比</translation>
</message>
<message>
<source>Share of the runs</source>
<translation>模拟的占比</translation>
</message>
<message>
<source>Share of the variance</source>
<translation>方差占比</translation>
</message>
<message>
<source>Share of the vote</source>
<translation>得票比例</translation>
</message>
<message>
<source>Sheet</source>
<translation>工作表</translation>
</message>
<message>
<source>Show</source>
<translation>显示</translation>
</message>
<message>
<source>Show the exact solution</source>
<translation>显示精确解</translation>
</message>
<message>
<source>Sigmoid</source>
<translation>Sigmoid</translation>
</message>
<message>
<source>Silhouettes are from {n:,} random rows.</source>
<translation>轮廓系数由随机的 {n:,} 行算出。</translation>
</message>
<message>
<source>Simulated</source>
<translation>模拟值</translation>
</message>
<message>
<source>Six points</source>
<translation>六个点</translation>
</message>
<message>
<source>Size</source>
<translation>绝对值</translation>
</message>
<message>
<source>Size of F</source>
<translation>F 的大小</translation>
</message>
<message>
<source>Skipped the last row: it holds the sums of the others.</source>
<translation>已跳过最后一行：它是其他各行的合计。</translation>
</message>
<message>
<source>Skipped {n:,} {n:row|rows} where the header comes again, from row {row:,}: “{example}”.</source>
<translation>已跳过表头重复出现处的 {n:,} 行，最早在第 {row:,} 行：“{example}”。</translation>
</message>
<message>
<source>Skipped {names}; the sheet says why.</source>
<translation>已跳过 {names}，原因见成绩表。</translation>
</message>
<message>
<source>Skipped {n} {n:row|rows} above the table: “{example}”.</source>
<translation>已跳过表格上方的 {n} 行：“{example}”。</translation>
</message>
<message>
<source>Skipped {n} {n:row|rows} below the table: “{example}”.</source>
<translation>已跳过表格下方的 {n} 行：“{example}”。</translation>
</message>
<message>
<source>Skipped: {why}</source>
<translation>已跳过：{why}</translation>
</message>
<message>
<source>Slice the full model</source>
<translation>完整模型的切片</translation>
</message>
<message>
<source>Smaller errors cost nothing. It is in standard deviations of the target, unless Scaling is None.</source>
<translation>小于它的误差没有代价。它以目标的标准差计，除非缩放为“无”。</translation>
</message>
<message>
<source>Smallest</source>
<translation>最小的</translation>
</message>
<message>
<source>Smallest within {points:g} points in validation: {name}. It stores {n:,} numbers, 1/{ratio} of the rows that it was made from.</source>
<translation>验证集上损失不超过 {points:g} 个百分点的最小方案：{name}。它存储 {n:,} 个数，是所用样本的 1/{ratio}。</translation>
</message>
<message>
<source>Smooth (Savitzky–Golay)</source>
<translation>平滑（Savitzky–Golay）</translation>
</message>
<message>
<source>So many columns, an odd number, get one polynomial.</source>
<translation>每次用一个多项式拟合的列数，应为奇数。</translation>
</message>
<message>
<source>So many of the strongest features are drawn.</source>
<translation>画出最强的若干个特征。</translation>
</message>
<message>
<source>Some order is closer in {share:.0%} of the runs, but without the truth nobody can tell which.</source>
<translation>在 {share:.0%} 的模拟中总有某一阶更接近总体，但不知道总体，就无法判断是哪一阶。</translation>
</message>
<message>
<source>Some rows are more than half zeros, so their median is 0. Use the sum or PQN.</source>
<translation>有些行一半以上是 0，中位数为 0。请改用行总和或 PQN。</translation>
</message>
<message>
<source>Some values are beyond ±{limit:g}. Change their unit first.</source>
<translation>有些数值超出了 ±{limit:g}。请先换算单位。</translation>
</message>
<message>
<source>Something went wrong here. Try other settings or data.</source>
<translation>这里出了问题。请换一组设置或数据试试。</translation>
</message>
<message>
<source>Something went wrong, but your work is safe. The details are in {path}.</source>
<translation>出了一点问题，但你的工作没有丢失。详情见 {path}。</translation>
</message>
<message>
<source>Sorting</source>
<translation>正在排序</translation>
</message>
<message>
<source>Spaces</source>
<translation>空格</translation>
</message>
<message>
<source>Spectra of three oils</source>
<translation>三种油的光谱</translation>
</message>
<message>
<source>Spirals</source>
<translation>螺旋线</translation>
</message>
<message>
<source>Split row by row</source>
<translation>改为逐行划分</translation>
</message>
<message>
<source>Spread at random</source>
<translation>随机散开</translation>
</message>
<message>
<source>Squared error</source>
<translation>平方误差</translation>
</message>
<message>
<source>Squared error of the mean</source>
<translation>均值的平方误差</translation>
</message>
<message>
<source>Standard deviation</source>
<translation>标准差</translation>
</message>
<message>
<source>Standard normal variate (SNV)</source>
<translation>标准正态变换（SNV）</translation>
</message>
<message>
<source>Standard-normal features.</source>
<translation>服从标准正态分布的特征。</translation>
</message>
<message>
<source>Standardise</source>
<translation>标准化</translation>
</message>
<message>
<source>Standardised</source>
<translation>标准化</translation>
</message>
<message>
<source>Standardised.</source>
<translation>已标准化。</translation>
</message>
<message>
<source>Start</source>
<translation>起点</translation>
</message>
<message>
<source>Start a lab</source>
<translation>开始一个实验</translation>
</message>
<message>
<source>Step</source>
<translation>步</translation>
</message>
<message>
<source>Step by step</source>
<translation>逐步演示</translation>
</message>
<message>
<source>Step {n} of {count}</source>
<translation>第 {n} 步，共 {count} 步</translation>
</message>
<message>
<source>Stop</source>
<translation>停止</translation>
</message>
<message>
<source>Stopped before it was finished.</source>
<translation>已在完成之前停止。</translation>
</message>
<message>
<source>Stopped: not complete</source>
<translation>已停止：结果不完整</translation>
</message>
<message>
<source>Strangest</source>
<translation>最异常的</translation>
</message>
<message>
<source>Student</source>
<translation>学生</translation>
</message>
<message>
<source>Sum of squared errors</source>
<translation>误差平方和</translation>
</message>
<message>
<source>Summed noise</source>
<translation>噪声之和</translation>
</message>
<message>
<source>Supplementary columns</source>
<translation>辅助变量</translation>
</message>
<message>
<source>Support vector</source>
<translation>支持向量</translation>
</message>
<message>
<source>Support vectors</source>
<translation>支持向量</translation>
</message>
<message>
<source>Tab</source>
<translation>制表符</translation>
</message>
<message>
<source>Table</source>
<translation>表格</translation>
</message>
<message>
<source>Tables</source>
<translation>数值表</translation>
</message>
<message>
<source>Take the best</source>
<translation>采用最佳值</translation>
</message>
<message>
<source>Take the logarithm</source>
<translation>取对数</translation>
</message>
<message>
<source>Taken from Tune</source>
<translation>取自“调参”</translation>
</message>
<message>
<source>Target</source>
<translation>目标</translation>
</message>
<message>
<source>Test</source>
<translation>测试</translation>
</message>
<message>
<source>Test accuracy</source>
<translation>测试准确率</translation>
</message>
<message>
<source>Test or supplementary row</source>
<translation>测试或辅助样本</translation>
</message>
<message>
<source>Test rows</source>
<translation>测试行</translation>
</message>
<message>
<source>Test rows are not in the tree; each goes to the nearest cluster mean.</source>
<translation>测试行不在树状图中，各自归入均值最近的聚类。</translation>
</message>
<message>
<source>Tested with a pooled variance, as a group is too small, skewed or flat for Welch's: {names}.</source>
<translation>以下列中有的组样本太少、呈偏态或没有变化，不适用 Welch 检验，改用合并方差：{names}。</translation>
</message>
<message>
<source>Text</source>
<translation>文本</translation>
</message>
<message>
<source>Text (points)</source>
<translation>字号（磅）</translation>
</message>
<message>
<source>Text keeps its size.</source>
<translation>文字大小保持不变。</translation>
</message>
<message>
<source>That fold was fitted to the target, so a map parts the training rows better than new ones.</source>
<translation>这个折叠是按目标拟合的，因此图上训练样本的分离程度好于新样本。</translation>
</message>
<message>
<source>That is at K = {k}, where the curves read: {readings}.</source>
<translation>此时 K = {k}，曲线在此处为：{readings}。</translation>
</message>
<message>
<source>That is close. Give more digits.</source>
<translation>很接近了，请多写几位数字。</translation>
</message>
<message>
<source>That is not measurably better than guessing.</source>
<translation>这并不显著优于猜测。</translation>
</message>
<message>
<source>That is on its edge, so a better setting may lie outside.</source>
<translation>它位于网格边缘，更好的参数可能在网格之外。</translation>
</message>
<message>
<source>That is too much for the clipboard. Export it as a file.</source>
<translation>内容太多，剪贴板放不下。请导出为文件。</translation>
</message>
<message>
<source>That is {gap:.2%} above the optimum, {least:.6g}.</source>
<translation>比最优值 {least:.6g} 高 {gap:.2%}。</translation>
</message>
<message>
<source>That is {model} trained on the generated rows; trained on the real ones, it gets {real}.</source>
<translation>这是用生成样本训练的 {model}；用真实样本训练则得到 {real}。</translation>
</message>
<message>
<source>That would be more than 100 million pixels. Lower the size or the dots per inch.</source>
<translation>图像将超过一亿像素。请减小尺寸或分辨率。</translation>
</message>
<message>
<source>That would leave no training rows.</source>
<translation>这样就没有训练行了。</translation>
</message>
<message>
<source>The RMSE is {rmse:.4g}.</source>
<translation>均方根误差为 {rmse:.4g}。</translation>
</message>
<message>
<source>The best of {n:,} candidates is {model}.</source>
<translation>{n:,} 个候选模型中最好的是 {model}。</translation>
</message>
<message>
<source>The centres are placed. Drag them, or play.</source>
<translation>聚类中心已放好。可以拖动它们，或开始播放。</translation>
</message>
<message>
<source>The column needs a name.</source>
<translation>该列需要名称。</translation>
</message>
<message>
<source>The column to use.</source>
<translation>要使用的列。</translation>
</message>
<message>
<source>The column whose values are drawn for each group.</source>
<translation>按组绘制这一列的取值。</translation>
</message>
<message>
<source>The columns by their effect sizes, or each group with its description and its most typical rows.</source>
<translation>按效应量排列各列，或列出每组的描述和最典型的行。</translation>
</message>
<message>
<source>The columns, ranked</source>
<translation>各列的排名</translation>
</message>
<message>
<source>The components that the finding is about, such as 2,3.</source>
<translation>结论所针对的主成分，例如 2,3。</translation>
</message>
<message>
<source>The compressed file is cut off or damaged.</source>
<translation>压缩文件不完整或已损坏。</translation>
</message>
<message>
<source>The correlation of each feature with each component's scores.</source>
<translation>每个特征与各主成分得分的相关系数。</translation>
</message>
<message>
<source>The degree, K, or the centres or components for each class.</source>
<translation>多项式的次数、K，或每类的聚类中心数、主成分数。</translation>
</message>
<message>
<source>The drift μ of each order.</source>
<translation>每一阶的漂移 μ。</translation>
</message>
<message>
<source>The farthest row is {low:,.0f} times as far as the nearest in 2 dimensions, and {high:.2f} times in {d:,}.</source>
<translation>在 2 维中，最远的点比最近的点远 {low:,.0f} 倍；在 {d:,} 维中只有 {high:.2f} 倍。</translation>
</message>
<message>
<source>The features must be a rectangular array of real numbers.</source>
<translation>特征必须是由实数组成的矩形数组。</translation>
</message>
<message>
<source>The file holds more than {limit:g} GB of data, which is foldgui's limit.</source>
<translation>文件中的数据超过了 foldgui 的上限 {limit:g} GB。</translation>
</message>
<message>
<source>The file holds no array of numbers.</source>
<translation>文件中没有数值数组。</translation>
</message>
<message>
<source>The file holds no result for {n:,} {n:formula|formulas}, so there are gaps or zeros instead. Open it in a spreadsheet, recalculate, and save it.</source>
<translation>文件中有 {n:,} 个公式没有保存结果，因此读到的是缺失值或 0。请用电子表格软件打开，重新计算后保存。</translation>
</message>
<message>
<source>The file holds pickled Python objects, which are not safe to open. Save plain numbers.</source>
<translation>文件含有 pickle 格式的 Python 对象，打开它不安全。请保存为纯数值。</translation>
</message>
<message>
<source>The file is cut off, damaged or locked by a password ({why}).</source>
<translation>文件不完整、已损坏或设有密码（{why}）。</translation>
</message>
<message>
<source>The file is cut off: it ends before all of its {n:,} rows.</source>
<translation>文件不完整：还不到 {n:,} 行就结束了。</translation>
</message>
<message>
<source>The file is empty.</source>
<translation>文件是空的。</translation>
</message>
<message>
<source>The file seems cut off: its last row, {row:,}, is incomplete.</source>
<translation>文件似乎被截断了：最后一行（第 {row:,} 行）不完整。</translation>
</message>
<message>
<source>The file was read afresh, without the edits that the project held.</source>
<translation>文件已重新读取，项目中原有的修改未能保留。</translation>
</message>
<message>
<source>The file's own {names} took the place of what you added.</source>
<translation>文件自带的 {names} 取代了你添加的同名列。</translation>
</message>
<message>
<source>The first letters</source>
<translation>最前面的一串文字</translation>
</message>
<message>
<source>The first pass tries PCA with centres and random rows. Automatic goes on if the data are small.</source>
<translation>第一遍尝试 PCA 配合聚类中心和随机的行。数据较小时，“自动”会继续尝试其余方案。</translation>
</message>
<message>
<source>The first removes an offset, and the second a slope too.</source>
<translation>一阶导数消除基线平移，二阶导数还能消除基线倾斜。</translation>
</message>
<message>
<source>The first {n} rows were read as names and units.</source>
<translation>前 {n} 行已作为列名和单位读取。</translation>
</message>
<message>
<source>The flat plane has every training row on its right side.</source>
<translation>这个平面把所有训练样本都分对了。</translation>
</message>
<message>
<source>The fold at the start of the slider.</source>
<translation>滑块起点处的折叠。</translation>
</message>
<message>
<source>The fold is not consistent so far: it loses something that tells the classes apart.</source>
<translation>到目前为止，此折叠不保一致性：它丢掉了区分类别所需的信息。</translation>
</message>
<message>
<source>The fold looks consistent: it loses at most {points:.1f} points.</source>
<translation>这个折叠看来保一致性：至多损失 {points:.1f} 个百分点。</translation>
</message>
<message>
<source>The fold that is put to the test.</source>
<translation>要检验的折叠。</translation>
</message>
<message>
<source>The folder holds no pictures. Put those of each class in a subfolder of its own.</source>
<translation>文件夹中没有图片。请把每个类别的图片放进各自的子文件夹。</translation>
</message>
<message>
<source>The folder of hand-ins</source>
<translation>作业所在的文件夹</translation>
</message>
<message>
<source>The generated rows are still being tested and scored.</source>
<translation>生成的行仍在检验和评分中。</translation>
</message>
<message>
<source>The grid peaks at {setting}, with R² {score}.</source>
<translation>网格的最高点在 {setting}，R² 为 {score}。</translation>
</message>
<message>
<source>The grid peaks at {setting}, with {score:.1%}.</source>
<translation>网格的最高点在 {setting}，为 {score:.1%}。</translation>
</message>
<message>
<source>The groups are alike in every column.</source>
<translation>各组在每一列上都相同。</translation>
</message>
<message>
<source>The groups, described</source>
<translation>各组的描述</translation>
</message>
<message>
<source>The groups: the target's classes, those of a column, clusters:kmeans, or the selected rows.</source>
<translation>分组依据：目标的类别、某一列的类别、clusters:kmeans 或选中的行。</translation>
</message>
<message>
<source>The header has {n} names but the rows have {width} cells.</source>
<translation>表头有 {n} 个列名，而数据行有 {width} 个单元格。</translation>
</message>
<message>
<source>The header has {n} names but the rows have {width} cells. The first column was taken as unnamed, as R writes it: check that the names stand over the right columns.</source>
<translation>表头有 {n} 个列名，而数据行有 {width} 个单元格。已按 R 的写法把第一列视为无名列：请检查列名是否对齐。</translation>
</message>
<message>
<source>The heat map shows each row as its centre.</source>
<translation>热图中每一行显示为其所属中心的值。</translation>
</message>
<message>
<source>The k-means clusters</source>
<translation>K均值的聚类</translation>
</message>
<message>
<source>The kernel (x·z)² is the inner product after the map (x₁², x₂², √2·x₁x₂).</source>
<translation>核函数 (x·z)² 就是映射 (x₁², x₂², √2·x₁x₂) 之后的内积。</translation>
</message>
<message>
<source>The kernel's values are too large. Scale the data, or lower gamma.</source>
<translation>核函数的值太大。请缩放数据，或减小 gamma。</translation>
</message>
<message>
<source>The lab has this window. Your own data are safe in the other one.</source>
<translation>实验在这个窗口中进行。你自己的数据仍在另一个窗口中。</translation>
</message>
<message>
<source>The largest effect</source>
<translation>效应量最大的列</translation>
</message>
<message>
<source>The last piece</source>
<translation>最后一段</translation>
</message>
<message>
<source>The last selection</source>
<translation>上次选中的行</translation>
</message>
<message>
<source>The last {n:,} {n:row is a real test row|rows are real test rows}, which alone can score the others.</source>
<translation>最后 {n:,} 行是真实的测试样本，只有它们能用来评分。</translation>
</message>
<message>
<source>The length of each step.</source>
<translation>每一步的步长。</translation>
</message>
<message>
<source>The limit</source>
<translation>检出限</translation>
</message>
<message>
<source>The logarithm meets negative values. Move it earlier, or remove it.</source>
<translation>取对数时遇到负值。请把这一步上移或删除。</translation>
</message>
<message>
<source>The logarithm of {name} is taken, so it cannot be negative.</source>
<translation>{name} 已取对数，不能为负数。</translation>
</message>
<message>
<source>The map is a slice through the full model, at the mean; points are projected onto it.</source>
<translation>此图是完整模型在均值处的切片；各点被投影到切片上。</translation>
</message>
<message>
<source>The mean is closest at order {n}: squared error {least:.3g}, against the sample's {own:.3g}.</source>
<translation>均值在第 {n} 阶最接近总体：平方误差为 {least:.3g}，而样本为 {own:.3g}。</translation>
</message>
<message>
<source>The mean, from the truth</source>
<translation>均值与总体的距离</translation>
</message>
<message>
<source>The model that is trained and tested, on its defaults.</source>
<translation>用于训练和测试的模型，采用其默认设置。</translation>
</message>
<message>
<source>The most that are tried.</source>
<translation>尝试的最大值。</translation>
</message>
<message>
<source>The new rows have more columns than the training rows.</source>
<translation>新数据的列比训练数据多。</translation>
</message>
<message>
<source>The open data</source>
<translation>当前数据</translation>
</message>
<message>
<source>The other mark is taken to group thousands.</source>
<translation>另一种符号视为千位分隔符。</translation>
</message>
<message>
<source>The part of a name must be “stem”, “letters” or a whole number.</source>
<translation>名称的部分必须是“stem”、“letters”或整数。</translation>
</message>
<message>
<source>The pictures have more than 8 bits. The folder's range, {low:g} to {high:g}, became 0 to 255.</source>
<translation>图片的位深超过 8 位。已将整个文件夹的取值范围 {low:g} 至 {high:g} 缩放为 0 至 255。</translation>
</message>
<message>
<source>The pinned curves are damaged.</source>
<translation>固定的曲线已损坏。</translation>
</message>
<message>
<source>The plain accuracy is {score:.2%}.</source>
<translation>普通准确率为 {score:.2%}。</translation>
</message>
<message>
<source>The plane is that in which the prototypes spread most.</source>
<translation>图中是原型分布最分散的平面。</translation>
</message>
<message>
<source>The plane leaves {n:,} of {rows:,} rows on the wrong side.</source>
<translation>{rows:,} 个样本中有 {n:,} 个落在平面错误的一侧。</translation>
</message>
<message>
<source>The polynomial's degree.</source>
<translation>多项式的次数。</translation>
</message>
<message>
<source>The population's σ.</source>
<translation>总体的 σ。</translation>
</message>
<message>
<source>The residuals pass for Gaussian noise, so F plus noise can stand in for the rows.</source>
<translation>残差可以看作高斯噪声，因此 F 加噪声可以代替这些行。</translation>
</message>
<message>
<source>The residuals still hold something that belongs in F: {faults}.</source>
<translation>残差中仍有应归入 F 的成分：{faults}。</translation>
</message>
<message>
<source>The rest</source>
<translation>其余的行</translation>
</message>
<message>
<source>The row, then its neighbours from the nearest</source>
<translation>该行及其近邻（由近到远）</translation>
</message>
<message>
<source>The rows have no names. Give the column that names them the role ID.</source>
<translation>各行没有名称。请把含有名称的列的角色设为“编号”。</translation>
</message>
<message>
<source>The rows have weights, which were left out: every row counts the same.</source>
<translation>各行带有权重，但未采用：每一行同等对待。</translation>
</message>
<message>
<source>The rule for gaps must be auto, drop, fill, half-minimum or zero.</source>
<translation>缺失值的处理规则必须是 auto、drop、fill、half-minimum 或 zero。</translation>
</message>
<message>
<source>The same seed always gives the same random draws.</source>
<translation>相同的种子总是给出相同的随机结果。</translation>
</message>
<message>
<source>The same {name}</source>
<translation>{name} 相同的行</translation>
</message>
<message>
<source>The sample</source>
<translation>样本</translation>
</message>
<message>
<source>The samples are in columns, so the table was turned. Import options can turn it back.</source>
<translation>样本按列排放，因此表格已转置。可在导入选项中转回。</translation>
</message>
<message>
<source>The scaled and centred rows, projected onto the directions.</source>
<translation>缩放并中心化后的各行在各方向上的投影。</translation>
</message>
<message>
<source>The selected rows</source>
<translation>选中的行</translation>
</message>
<message>
<source>The setting {name} must be {allowed}, not {value!r}.</source>
<translation>“{name}”不能是 {value!r}，应为：{allowed}。</translation>
</message>
<message>
<source>The setting “of” must be an analysis that predicts, such as Svm().</source>
<translation>设置“of”必须是能作预测的分析，例如 Svm()。</translation>
</message>
<message>
<source>The share of test rows must be at least 0 and less than 1.</source>
<translation>测试行的比例必须不小于 0 且小于 1。</translation>
</message>
<message>
<source>The sheet of a workbook, or the matrix of a .mat or .npz file.</source>
<translation>工作簿中的工作表，或 .mat、.npz 文件中的矩阵。</translation>
</message>
<message>
<source>The shift of a logarithm must be 0 or 1.</source>
<translation>对数的平移量必须是 0 或 1。</translation>
</message>
<message>
<source>The silhouette is widest at k = {k:g}: {width:.2f}.</source>
<translation>轮廓系数在 k = {k:g} 时最大：{width:.2f}。</translation>
</message>
<message>
<source>The size of the learned fold. With two, each class's cells can be drawn.</source>
<translation>学到的折叠的维数。取 2 时可以画出各类的区域。</translation>
</message>
<message>
<source>The size of the sample.</source>
<translation>样本的大小。</translation>
</message>
<message>
<source>The sizes of islands and the gaps between them mean little.</source>
<translation>各团的大小和团间距离意义不大。</translation>
</message>
<message>
<source>The solver could not converge. Scale the data, or lower C.</source>
<translation>求解器未能收敛。请缩放数据，或减小 C。</translation>
</message>
<message>
<source>The squared correlation: the share of a feature's variance that a component holds.</source>
<translation>相关系数的平方：一个特征的方差中被该主成分保留的比例。</translation>
</message>
<message>
<source>The squared direction in percent: each component's contributions add up to 100.</source>
<translation>方向分量的平方（百分比）：每个主成分的贡献率之和为 100。</translation>
</message>
<message>
<source>The standard deviation σ of each order.</source>
<translation>每一阶的标准差 σ。</translation>
</message>
<message>
<source>The start must be a table of finite numbers, one row for each centre.</source>
<translation>起点必须是由有限数值组成的表，每个聚类中心一行。</translation>
</message>
<message>
<source>The start needs {columns} values for each centre, and no more centres than rows.</source>
<translation>起点的每个聚类中心需要 {columns} 个值，且中心数不能多于行数。</translation>
</message>
<message>
<source>The start of a table of {rows:,} rows and {columns:,} columns.</source>
<translation>这是一张 {rows:,} 行、{columns:,} 列表格的开头部分。</translation>
</message>
<message>
<source>The step at line {line} asks for {path}, which this result does not have. Set the step up again.</source>
<translation>第 {line} 行的步骤需要 {path}，但当前结果中没有这一项。请重新准备本步。</translation>
</message>
<message>
<source>The strokes must be sequences of points (x, y).</source>
<translation>笔画必须是由点 (x, y) 组成的序列。</translation>
</message>
<message>
<source>The target has one value, so there is nothing to predict.</source>
<translation>目标只有一个取值，无需预测。</translation>
</message>
<message>
<source>The target has {n:,} classes; the limit is {most:,}.</source>
<translation>目标有 {n:,} 个类别，上限为 {most:,}。</translation>
</message>
<message>
<source>The target needs one value for each of the {rows:,} rows, but its shape is {shape}.</source>
<translation>目标需要给 {rows:,} 行各一个值，但它的形状是 {shape}。</translation>
</message>
<message>
<source>The target, if any</source>
<translation>目标（如果有）</translation>
</message>
<message>
<source>The test curve peaks at K = {k}: {score}. Choosing K by this peak would flatter.</source>
<translation>测试曲线在 K = {k} 处最高：{score}。按这个峰值选 K 会高估。</translation>
</message>
<message>
<source>The test rows are all of one class, so there is no curve.</source>
<translation>测试样本都属于同一类，画不出曲线。</translation>
</message>
<message>
<source>The test rows confirm that the loss is within the limit.</source>
<translation>测试集证实损失在允许范围内。</translation>
</message>
<message>
<source>The test rows lie between training rows in time, and do not count.</source>
<translation>测试样本在时间上夹在训练样本之间，不计入得分。</translation>
</message>
<message>
<source>The text in this SPSS file is in another encoding. Choose it in Import options.</source>
<translation>这个 SPSS 文件中的文字使用了其他编码。请在导入选项中选择。</translation>
</message>
<message>
<source>The tree is cut at height {height:.3g} into {k:,} clusters of {least:,} to {most:,} rows.</source>
<translation>树状图在高度 {height:.3g} 处切成 {k:,} 个聚类，各有 {least:,} 至 {most:,} 行。</translation>
</message>
<message>
<source>The tree is not cut: all rows are in one cluster.</source>
<translation>树状图未切割：所有行同属一个聚类。</translation>
</message>
<message>
<source>The tree of the columns is from {n:,} random rows.</source>
<translation>列的树状图由随机抽取的 {n:,} 行得出。</translation>
</message>
<message>
<source>The tree's clusters</source>
<translation>树状图的聚类</translation>
</message>
<message>
<source>The true neighbours are those in the first {n} principal components.</source>
<translation>真实近邻按前 {n} 个主成分计算。</translation>
</message>
<message>
<source>The truth is unknown here: distances are to the held-out rows.</source>
<translation>这里总体未知：距离是相对于留出的行而言的。</translation>
</message>
<message>
<source>The tube holds every row, so there are no support vectors. Lower epsilon.</source>
<translation>所有行都在间隔带内，因此没有支持向量。请减小 ε。</translation>
</message>
<message>
<source>The tube reaches {width:.3g} to each side.</source>
<translation>间隔带向两侧各延伸 {width:.3g}。</translation>
</message>
<message>
<source>The weight of ‖w‖² / 2. The exact solver's C is 1 / (λ × rows).</source>
<translation>‖w‖² / 2 的权重。精确求解器的 C 等于 1 /（λ × 行数）。</translation>
</message>
<message>
<source>The weights blew up. Lower the learning rate, or scale the data.</source>
<translation>权重发散了。请降低学习率，或缩放数据。</translation>
</message>
<message>
<source>The whole distribution comes closer too.</source>
<translation>整个分布也更接近总体。</translation>
</message>
<message>
<source>The whole distribution only moves away.</source>
<translation>整个分布只会越离越远。</translation>
</message>
<message>
<source>The whole distribution, from the truth</source>
<translation>整个分布与总体的距离</translation>
</message>
<message>
<source>The widest direction beside w</source>
<translation>与 w 垂直的最宽方向</translation>
</message>
<message>
<source>The window must be longer than the degree, and no longer than the {n:,} columns.</source>
<translation>窗口必须大于多项式次数，且不超过列数 {n:,}。</translation>
</message>
<message>
<source>The winner</source>
<translation>最佳模型</translation>
</message>
<message>
<source>The winner of the ranking, or a model as it is set up in its own panel.</source>
<translation>排名第一的模型，或按其自身面板的设置得到的模型。</translation>
</message>
<message>
<source>The workbook is locked. In a spreadsheet, remove its password or protection and save it.</source>
<translation>工作簿已加密。请在电子表格软件中取消密码或保护后保存。</translation>
</message>
<message>
<source>The {n} strongest of {all:,} features are drawn.</source>
<translation>图中画出 {all:,} 个特征中最强的 {n} 个。</translation>
</message>
<message>
<source>Theme</source>
<translation>主题</translation>
</message>
<message>
<source>Then scaled</source>
<translation>再缩放后</translation>
</message>
<message>
<source>Then, in every panel</source>
<translation>之后在所有面板中</translation>
</message>
<message>
<source>Theory</source>
<translation>理论值</translation>
</message>
<message>
<source>Theory gives {value:.3g}.</source>
<translation>理论值为 {value:.3g}。</translation>
</message>
<message>
<source>There are no classes to compare with. Give a category the role Target.</source>
<translation>没有可对照的类别。请把一个类别列的角色设为“目标”。</translation>
</message>
<message>
<source>There are no features. Give a column of numbers the role Feature.</source>
<translation>没有特征。请把一个数值列的角色设为“特征”。</translation>
</message>
<message>
<source>There are no rows of data.</source>
<translation>没有数据行。</translation>
</message>
<message>
<source>There are no steps yet. Those that you add hold for every panel, and for rows to predict.</source>
<translation>还没有步骤。添加的步骤对所有面板和待预测的行都有效。</translation>
</message>
<message>
<source>There are no test rows, so validation stays on.</source>
<translation>没有测试行，因此仍然进行验证。</translation>
</message>
<message>
<source>There are too few points or classes for this.</source>
<translation>点或类别太少，无法进行。</translation>
</message>
<message>
<source>There are too few rows to hold some out.</source>
<translation>行数太少，无法留出一部分。</translation>
</message>
<message>
<source>There are too few rows to tell whether F plus noise can stand in for them.</source>
<translation>行数太少，无法判断 F 加噪声能否代替这些行。</translation>
</message>
<message>
<source>There are too few rows to tell whether any component beats chance.</source>
<translation>行数太少，无法判断是否有主成分超过随机水平。</translation>
</message>
<message>
<source>There are too few rows to tell whether they form clusters.</source>
<translation>行数太少，无法判断是否存在聚类。</translation>
</message>
<message>
<source>There are too few rows to tell which are outliers. The strangest is row {name}.</source>
<translation>行数太少，无法判断哪些是异常值。最异常的是行 {name}。</translation>
</message>
<message>
<source>There are too few rows to tell: the fold may lose up to {points:.0f} points.</source>
<translation>样本太少，无法判断：这个折叠可能损失多达 {points:.0f} 个百分点。</translation>
</message>
<message>
<source>There are too few test rows to tell if the loss is within the limit: it may be {high:.1f} points.</source>
<translation>测试样本太少，无法判断损失是否在允许范围内：可能达到 {high:.1f} 个百分点。</translation>
</message>
<message>
<source>There can be at most {n} steps.</source>
<translation>最多只能有 {n} 个步骤。</translation>
</message>
<message>
<source>There is a header, but there are no rows of data below it.</source>
<translation>有表头，但下面没有数据行。</translation>
</message>
<message>
<source>There is no column “{name}” to match rows by.</source>
<translation>没有可用于匹配的列“{name}”。</translation>
</message>
<message>
<source>There is no file {path}.</source>
<translation>文件 {path} 不存在。</translation>
</message>
<message>
<source>There is no finished picture in this view.</source>
<translation>此视图中还没有完成的图。</translation>
</message>
<message>
<source>There is no foldgui project to mark. {why}</source>
<translation>没有可批改的 foldgui 项目。{why}</translation>
</message>
<message>
<source>There is no sample “{name}”. There are {names}.</source>
<translation>没有名为“{name}”的示例。现有示例：{names}。</translation>
</message>
<message>
<source>There is no sheet “{name}”. There are {names}.</source>
<translation>没有名为“{name}”的工作表。现有：{names}。</translation>
</message>
<message>
<source>There is not enough memory for this. Try fewer rows or columns.</source>
<translation>内存不足。请减少行数或列数。</translation>
</message>
<message>
<source>There is nothing to predict. Give one column the role Target.</source>
<translation>没有要预测的内容。请把一列的角色设为“目标”。</translation>
</message>
<message>
<source>There is too little left over to judge.</source>
<translation>残差太少，无法判断。</translation>
</message>
<message>
<source>There is too little to compare: an effect size needs four rows and a column to measure.</source>
<translation>数据太少，无法比较：计算效应量至少需要四行和一个可比较的列。</translation>
</message>
<message>
<source>There must be one name for each column, and no two alike.</source>
<translation>每列必须有一个列名，且不能重复。</translation>
</message>
<message>
<source>These are not settings of {name}.</source>
<translation>这些不是 {name} 的设置。</translation>
</message>
<message>
<source>These data are in no file yet. Save the project, and the script will load it.</source>
<translation>这些数据还不在任何文件中。请先保存项目，脚本会从项目中读取。</translation>
</message>
<message>
<source>These data do best with {n} {n:component|components}.</source>
<translation>这份数据在 {n} 个主成分时成绩最好。</translation>
</message>
<message>
<source>These data, K = {k}</source>
<translation>当前数据，K = {k}</translation>
</message>
<message>
<source>These keep their real values at every order.</source>
<translation>这些行在每一阶都保持真实值。</translation>
</message>
<message>
<source>These rows are all left out. Bring them back first.</source>
<translation>这些行都已被排除。请先恢复。</translation>
</message>
<message>
<source>These rows are now the data.</source>
<translation>这些行现在是当前数据。</translation>
</message>
<message>
<source>These training rows were made or picked by a model, so scoring on them would flatter. Only real test rows can score them.</source>
<translation>这些训练样本是模型生成或挑选的，用它们评分会高估。只能用真实的测试样本评分。</translation>
</message>
<message>
<source>Thin classes</source>
<translation>细长的两类</translation>
</message>
<message>
<source>This computer, or this build of torch, has no CUDA. Choose the CPU.</source>
<translation>这台电脑或这个版本的 torch 不支持 CUDA。请选择 CPU。</translation>
</message>
<message>
<source>This fold has no way back to the columns. Choose linear PCA for this.</source>
<translation>这种折叠无法还原到原来的列。请改用线性 PCA。</translation>
</message>
<message>
<source>This is a MATLAB 7.3 file. In MATLAB, save it again with the option -v7.</source>
<translation>这是 MATLAB 7.3 格式的文件。请在 MATLAB 中用 -v7 选项重新保存。</translation>
</message>
<message>
<source>This is a binary file of a kind that foldgui does not read. Save it as CSV or xlsx.</source>
<translation>这是 foldgui 无法读取的二进制文件。请另存为 CSV 或 xlsx。</translation>
</message>
<message>
<source>This is a document or a slide show. Copy its table, and paste it here.</source>
<translation>这是文档或幻灯片。请复制其中的表格，再粘贴到这里。</translation>
</message>
<message>
<source>This is a picture or a PDF, not a table. For pictures, open the folder that holds them.</source>
<translation>这是图片或 PDF，不是表格。要分析图片，请打开它们所在的文件夹。</translation>
</message>
<message>
<source>This is a web page, XML or JSON. Open it in a spreadsheet and save it as CSV or xlsx.</source>
<translation>这是网页、XML 或 JSON。请用电子表格软件打开，另存为 CSV 或 xlsx。</translation>
</message>
<message>
<source>This is a zip archive, not a table. Unpack it first.</source>
<translation>这是 zip 压缩包，不是表格。请先解压。</translation>
</message>
<message>
<source>This kernel's own space cannot be drawn, so the height is the decision value for the class {name}; the plane is at 0.</source>
<translation>这个核函数的空间无法画出，因此高度表示类别 {name} 的决策值；平面位于 0 处。</translation>
</message>
<message>
<source>This model is not measurably better than guessing, so no column can be said to matter.</source>
<translation>这个模型并不显著优于猜测，因此不能说哪一列重要。</translation>
</message>
<message>
<source>This model was fitted anew on the one column that is drawn.</source>
<translation>此模型是在图中的这一列上重新拟合的。</translation>
</message>
<message>
<source>This model was fitted anew on the one component that is drawn.</source>
<translation>此模型是在图中的这一个成分上重新拟合的。</translation>
</message>
<message>
<source>This model was fitted anew on the two columns that are drawn.</source>
<translation>此模型是在图中的两列上重新拟合的。</translation>
</message>
<message>
<source>This model was fitted anew on the two components that are drawn.</source>
<translation>此模型是在图中的两个主成分上重新拟合的。</translation>
</message>
<message>
<source>This needs about {needed:,} MB of memory, and only {free:,} MB are free. Close other programs, or use fewer rows or columns.</source>
<translation>此操作约需 {needed:,} MB 内存，而可用内存只有 {free:,} MB。请关闭其他程序，或减少行数或列数。</translation>
</message>
<message>
<source>This needs classes, but the target “{name}” is numeric. Make its kind Category, or choose another.</source>
<translation>此处需要类别，但目标“{name}”是数值型的。请将其类型改为“类别”，或另选目标。</translation>
</message>
<message>
<source>This picture</source>
<translation>此图</translation>
</message>
<message>
<source>This project was saved by a newer foldgui. Update foldgui to open it.</source>
<translation>此项目由更新版本的 foldgui 保存。请升级 foldgui 后再打开。</translation>
</message>
<message>
<source>This replaces what {name} holds now.</source>
<translation>这将替换 {name} 现有的内容。</translation>
</message>
<message>
<source>This run starts from random rows.</source>
<translation>本次从随机的行开始。</translation>
</message>
<message>
<source>This value means “missing”</source>
<translation>表示“缺失”的值</translation>
</message>
<message>
<source>This view has no numbers to save.</source>
<translation>此视图没有可保存的数值。</translation>
</message>
<message>
<source>This view runs no analysis.</source>
<translation>此视图不运行任何分析。</translation>
</message>
<message>
<source>Threshold</source>
<translation>阈值</translation>
</message>
<message>
<source>Tilt</source>
<translation>俯仰</translation>
</message>
<message>
<source>Title</source>
<translation>标题</translation>
</message>
<message>
<source>Title and axis labels</source>
<translation>标题与坐标轴标签</translation>
</message>
<message>
<source>Title and axis labels…</source>
<translation>标题与坐标轴标签…</translation>
</message>
<message>
<source>Titles and blank rows above the table.</source>
<translation>表格上方的标题和空行。</translation>
</message>
<message>
<source>Too sparse for χ², so given Fisher's test: {names}.</source>
<translation>以下列的期望频数太小，不适用 χ² 检验，改用 Fisher 精确检验：{names}。</translation>
</message>
<message>
<source>Totals and footnotes below the table. Blank rows do not count.</source>
<translation>表格下方的合计和脚注。空行不计。</translation>
</message>
<message>
<source>Trade-offs</source>
<translation>权衡</translation>
</message>
<message>
<source>Training</source>
<translation>训练</translation>
</message>
<message>
<source>Training rows</source>
<translation>训练行数</translation>
</message>
<message>
<source>Treat “Male” and “male” as one class, under the commoner spelling.</source>
<translation>把“Male”和“male”视为同一类别，采用较常见的写法。</translation>
</message>
<message>
<source>Tree</source>
<translation>层次聚类</translation>
</message>
<message>
<source>Trial</source>
<translation>方案</translation>
</message>
<message>
<source>Trials</source>
<translation>尝试范围</translation>
</message>
<message>
<source>Tries</source>
<translation>尝试次数</translation>
</message>
<message>
<source>True class</source>
<translation>真实类别</translation>
</message>
<message>
<source>True or False</source>
<translation>True 或 False</translation>
</message>
<message>
<source>Truer than the sample?</source>
<translation>比样本更真？</translation>
</message>
<message>
<source>Try a sample</source>
<translation>试试示例</translation>
</message>
<message>
<source>Try more</source>
<translation>尝试更多</translation>
</message>
<message>
<source>Tube, ±ε</source>
<translation>间隔带 ±ε</translation>
</message>
<message>
<source>Tune</source>
<translation>调参</translation>
</message>
<message>
<source>Turn</source>
<translation>旋转</translation>
</message>
<message>
<source>Turn the table, so that each column becomes a row.</source>
<translation>转置表格，使每一列变成一行。</translation>
</message>
<message>
<source>Two blobs</source>
<translation>两团点</translation>
</message>
<message>
<source>Two or more spaces</source>
<translation>两个或更多空格</translation>
</message>
<message>
<source>Type a number.</source>
<translation>请输入一个数字。</translation>
</message>
<message>
<source>UTF-16</source>
<translation>UTF-16</translation>
</message>
<message>
<source>UTF-8</source>
<translation>UTF-8</translation>
</message>
<message>
<source>Underfits</source>
<translation>欠拟合</translation>
</message>
<message>
<source>Undo</source>
<translation>撤销</translation>
</message>
<message>
<source>Undo the last change</source>
<translation>撤销上一次更改</translation>
</message>
<message>
<source>Unfold, T² and Q</source>
<translation>展开、T² 与 Q</translation>
</message>
<message>
<source>Unlike all the training rows.</source>
<translation>与所有训练样本都不像。</translation>
</message>
<message>
<source>Unlike the training rows</source>
<translation>与训练样本不像</translation>
</message>
<message>
<source>Unsaved work</source>
<translation>未保存的工作</translation>
</message>
<message>
<source>Up</source>
<translation>纵轴</translation>
</message>
<message>
<source>Up to 100, from the outermost, as far as there is room.</source>
<translation>从最外侧的行标起，最多 100 个，以放得下为限。</translation>
</message>
<message>
<source>Up to {n:,} features can be shuffled. Use the VIP of PLS for more.</source>
<translation>最多能置换 {n:,} 个特征。特征更多时请用 PLS 的 VIP。</translation>
</message>
<message>
<source>Update {n}: each centre moves to the mean of its rows.</source>
<translation>第 {n} 次更新：每个聚类中心移到其各行的均值处。</translation>
</message>
<message>
<source>Use them</source>
<translation>启用这些列</translation>
</message>
<message>
<source>Use {name}</source>
<translation>启用 {name}</translation>
</message>
<message>
<source>VIP and coefficients</source>
<translation>VIP 与系数</translation>
</message>
<message>
<source>Validation</source>
<translation>验证</translation>
</message>
<message>
<source>Validation accuracy</source>
<translation>验证准确率</translation>
</message>
<message>
<source>Validation needs at least two training rows.</source>
<translation>验证至少需要两个训练行。</translation>
</message>
<message>
<source>Validation picks K = {k}, where the curves read: {readings}.</source>
<translation>验证选出 K = {k}，曲线在此处为：{readings}。</translation>
</message>
<message>
<source>Validation picks K = {k}.</source>
<translation>验证选出 K = {k}。</translation>
</message>
<message>
<source>Value</source>
<translation>值</translation>
</message>
<message>
<source>Values like &lt;0.01</source>
<translation>形如 &lt;0.01 的值</translation>
</message>
<message>
<source>Variance</source>
<translation>方差</translation>
</message>
<message>
<source>Variance of Σe</source>
<translation>Σe 的方差</translation>
</message>
<message>
<source>Variances</source>
<translation>方差</translation>
</message>
<message>
<source>Variances have the divisor n − 1.</source>
<translation>方差的除数为 n − 1。</translation>
</message>
<message>
<source>Vertical bar</source>
<translation>竖线</translation>
</message>
<message>
<source>Views</source>
<translation>视图</translation>
</message>
<message>
<source>Vote</source>
<translation>表决方式</translation>
</message>
<message>
<source>Wait until the picture is up to date.</source>
<translation>请等图形更新之后再试。</translation>
</message>
<message>
<source>Ward</source>
<translation>Ward 法</translation>
</message>
<message>
<source>Wasserstein-1 of the fitted normal</source>
<translation>拟合正态分布的 Wasserstein-1 距离</translation>
</message>
<message>
<source>Wasserstein-1 of the rows</source>
<translation>样本的 Wasserstein-1 距离</translation>
</message>
<message>
<source>Watch it in two components</source>
<translation>在二维中观看</translation>
</message>
<message>
<source>Watch the data drift</source>
<translation>观察数据漂移</translation>
</message>
<message>
<source>Way travelled, %</source>
<translation>移动进度（%）</translation>
</message>
<message>
<source>Weight</source>
<translation>权重</translation>
</message>
<message>
<source>Welch's ANOVA</source>
<translation>Welch 方差分析</translation>
</message>
<message>
<source>Welch's t-test</source>
<translation>Welch t 检验</translation>
</message>
<message>
<source>Welcome to foldgui. This is a sample; drop a table of your own anywhere on the window.</source>
<translation>欢迎使用 foldgui。现在显示的是示例；把你自己的表格拖到窗口任意位置即可打开。</translation>
</message>
<message>
<source>Western (Windows-1252)</source>
<translation>西欧（Windows-1252）</translation>
</message>
<message>
<source>What F makes of them</source>
<translation>F 对它们的拟合</translation>
</message>
<message>
<source>What a row inside the margin, or outside the tube, costs. A high C follows the training rows closely.</source>
<translation>落在间隔内（回归时为间隔带外）的行要付出的代价。C 越大，越贴合训练行。</translation>
</message>
<message>
<source>What differs</source>
<translation>差异分析</translation>
</message>
<message>
<source>What differs in the selection?</source>
<translation>选中的行有何差异？</translation>
</message>
<message>
<source>What differs?</source>
<translation>有何差异？</translation>
</message>
<message>
<source>What stands between the cells of a row.</source>
<translation>一行中各单元格之间的符号。</translation>
</message>
<message>
<source>What stands in for a value below the limit of detection.</source>
<translation>低于检出限的值用什么代替。</translation>
</message>
<message>
<source>What the exact solver finds for the same problem.</source>
<translation>精确求解器对同一问题给出的解。</translation>
</message>
<message>
<source>What the next fit is given.</source>
<translation>下一次拟合使用哪些数据。</translation>
</message>
<message>
<source>What was kept</source>
<translation>保留了什么</translation>
</message>
<message>
<source>Which column is to be predicted?</source>
<translation>要预测哪一列？</translation>
</message>
<message>
<source>Which component to draw.</source>
<translation>画哪个主成分。</translation>
</message>
<message>
<source>Which numbers to show.</source>
<translation>显示哪些数值。</translation>
</message>
<message>
<source>Which two clusters merge next. Ward: those that add least to the squared errors. Average or complete: those whose rows are nearest on average, or at their farthest.</source>
<translation>决定下一步合并哪两个聚类。Ward 法：使误差平方和增加最少的两个。类平均法或最长距离法：行间平均距离或最大距离最小的两个。</translation>
</message>
<message>
<source>Whitened</source>
<translation>白化</translation>
</message>
<message>
<source>Whitening evens the variances, kernel PCA bends the space, and LDA and PLS know the target.</source>
<translation>白化使各方差相等，核 PCA 弯曲空间，线性判别分析和偏最小二乘会用到目标。</translation>
</message>
<message>
<source>Why it is odd</source>
<translation>为何异常</translation>
</message>
<message>
<source>Width (mm)</source>
<translation>宽度（毫米）</translation>
</message>
<message>
<source>Window</source>
<translation>窗口</translation>
</message>
<message>
<source>Wine</source>
<translation>葡萄酒</translation>
</message>
<message>
<source>With a group of only {n}, q may be too small.</source>
<translation>有一组的样本量只有 {n}，q 值可能偏小。</translation>
</message>
<message>
<source>With no command, foldgui [FILE] opens the window.</source>
<translation>不带命令时，foldgui [FILE] 会打开窗口。</translation>
</message>
<message>
<source>With no fold, only two of the {n:,} columns can be drawn.</source>
<translation>不折叠时，只能画出 {n:,} 列中的两列。</translation>
</message>
<message>
<source>With over {n:,} rows, SVMs are left out.</source>
<translation>样本超过 {n:,} 个，未尝试 SVM。</translation>
</message>
<message>
<source>With {rows} rows, the fitted normal is closer to the population than the rows in {share:.0%} of {runs:,} runs: {fit:.3f} against {own:.3f}. That needs the right family of models.</source>
<translation>样本为 {rows} 行时，在 {runs:,} 次模拟的 {share:.0%} 中，拟合的正态分布比样本本身更接近总体：{fit:.3f} 对 {own:.3f}。前提是选对了模型族。</translation>
</message>
<message>
<source>Work on so many components instead of the columns. The fold is fitted on the training rows.</source>
<translation>用这么多个主成分代替原始列。折叠只在训练行上拟合。</translation>
</message>
<message>
<source>Working…</source>
<translation>正在计算…</translation>
</message>
<message>
<source>Write a choice like “Yes | kmeans.agreement &gt; 0.9”.</source>
<translation>选项的写法如“是 | kmeans.agreement &gt; 0.9”。</translation>
</message>
<message>
<source>Write a need like “pca.scale = standard” or “svm.c &lt; 1”.</source>
<translation>请这样写要求：“pca.scale = standard”或“svm.c &lt; 1”。</translation>
</message>
<message>
<source>Write an answer like “pca.kept_share as percent within 0.1”.</source>
<translation>答案的写法如“pca.kept_share as percent within 0.1”。</translation>
</message>
<message>
<source>Wrong label</source>
<translation>标签错误</translation>
</message>
<message>
<source>XOR</source>
<translation>异或</translation>
</message>
<message>
<source>Yes</source>
<translation>是</translation>
</message>
<message>
<source>Yes, hold out blocks of it</source>
<translation>是，按时段留出</translation>
</message>
<message>
<source>Yes, it is a gap</source>
<translation>是，是缺失值</translation>
</message>
<message>
<source>Yes, keep them together</source>
<translation>是，不要拆开</translation>
</message>
<message>
<source>Yes, merge them</source>
<translation>是，合并</translation>
</message>
<message>
<source>Yes, turn it</source>
<translation>是，转置</translation>
</message>
<message>
<source>Yes: use 0</source>
<translation>是：用 0</translation>
</message>
<message>
<source>Yes: use half the least value</source>
<translation>是：用最小值的一半</translation>
</message>
<message>
<source>Your answer</source>
<translation>你的答案</translation>
</message>
<message>
<source>Your digit, then its neighbours</source>
<translation>你写的数字及其近邻</translation>
</message>
<message>
<source>Your name and number</source>
<translation>你的姓名和学号</translation>
</message>
<message>
<source>Your prediction</source>
<translation>你的预测</translation>
</message>
<message>
<source>Zero</source>
<translation>零</translation>
</message>
<message>
<source>a column takes only a few values</source>
<translation>有的列只有少数几种取值</translation>
</message>
<message>
<source>a number from {low:g} to {high:g}</source>
<translation>{low:g} 到 {high:g} 之间的数</translation>
</message>
<message>
<source>a table, a folder, a project or sample:NAME</source>
<translation>表格、文件夹、项目或 sample:名称</translation>
</message>
<message>
<source>a whole number from {low:,} to {high:,}</source>
<translation>{low:,} 到 {high:,} 之间的整数</translation>
</message>
<message>
<source>and {n:,} more</source>
<translation>另有 {n:,} 个</translation>
</message>
<message>
<source>answers</source>
<translation>答卷</translation>
</message>
<message>
<source>columns form a pattern together</source>
<translation>各列共同构成某种图案</translation>
</message>
<message>
<source>derivative of order {n}</source>
<translation>{n} 阶导数</translation>
</message>
<message>
<source>fold to {n}</source>
<translation>折叠到 {n} 维</translation>
</message>
<message>
<source>foldgui project</source>
<translation>foldgui 项目</translation>
</message>
<message>
<source>foldgui was not closed properly, and there is unsaved work: {name}.</source>
<translation>foldgui 上次未正常关闭，有未保存的工作：{name}。</translation>
</message>
<message>
<source>generated rows train a clearly worse model</source>
<translation>用生成的行训练的模型明显更差</translation>
</message>
<message>
<source>high in {names}</source>
<translation>{names} 偏高</translation>
</message>
<message>
<source>hold out this share of each class</source>
<translation>从每个类别中留出这一比例</translation>
</message>
<message>
<source>how a file was read, as JSON</source>
<translation>以 JSON 说明文件的读取情况</translation>
</message>
<message>
<source>in validation</source>
<translation>交叉验证</translation>
</message>
<message>
<source>in validation, corrected for the choosing</source>
<translation>交叉验证，已校正选择偏差</translation>
</message>
<message>
<source>island</source>
<translation>孤岛</translation>
</message>
<message>
<source>k-means</source>
<translation>K均值聚类</translation>
</message>
<message>
<source>k-means centres</source>
<translation>K均值聚类中心</translation>
</message>
<message>
<source>k-means cluster</source>
<translation>K均值的聚类</translation>
</message>
<message>
<source>k-means++</source>
<translation>k-means++</translation>
</message>
<message>
<source>left out</source>
<translation>已排除</translation>
</message>
<message>
<source>lone</source>
<translation>孤点</translation>
</message>
<message>
<source>low in {names}</source>
<translation>{names} 偏低</translation>
</message>
<message>
<source>marks</source>
<translation>成绩单</translation>
</message>
<message>
<source>more often {names}</source>
<translation>{names} 更常见</translation>
</message>
<message>
<source>much like the rest</source>
<translation>与其余的行相近</translation>
</message>
<message>
<source>non-central χ²({n})</source>
<translation>非中心 χ²({n})</translation>
</message>
<message>
<source>not checked</source>
<translation>未检查</translation>
</message>
<message>
<source>on the test rows</source>
<translation>测试集</translation>
</message>
<message>
<source>one of {choices}</source>
<translation>{choices} 之一</translation>
</message>
<message>
<source>or a folder of them</source>
<translation>或存放项目的文件夹</translation>
</message>
<message>
<source>predict a file's rows with a project's model</source>
<translation>用项目中的模型预测文件中的样本</translation>
</message>
<message>
<source>prediction</source>
<translation>预测</translation>
</message>
<message>
<source>real rows can be told from generated ones</source>
<translation>真实的行与生成的行可以区分</translation>
</message>
<message>
<source>right</source>
<translation>正确</translation>
</message>
<message>
<source>run an analysis; its summary as JSON</source>
<translation>运行一项分析，以 JSON 输出摘要</translation>
</message>
<message>
<source>t-SNE</source>
<translation>t-SNE</translation>
</message>
<message>
<source>test</source>
<translation>测试</translation>
</message>
<message>
<source>test rows, matched by column name</source>
<translation>测试行，按列名对应</translation>
</message>
<message>
<source>the code for gaps</source>
<translation>缺失值代码</translation>
</message>
<message>
<source>the kind</source>
<translation>类型</translation>
</message>
<message>
<source>the logarithm</source>
<translation>对数变换</translation>
</message>
<message>
<source>the paired t-test</source>
<translation>配对 t 检验</translation>
</message>
<message>
<source>the renamed classes</source>
<translation>类别重命名</translation>
</message>
<message>
<source>the rest</source>
<translation>其余的行</translation>
</message>
<message>
<source>the role</source>
<translation>角色</translation>
</message>
<message>
<source>their mean bends with the fit</source>
<translation>均值随拟合值弯曲</translation>
</message>
<message>
<source>their spread changes with the fit</source>
<translation>离散程度随拟合值变化</translation>
</message>
<message>
<source>they are correlated between columns</source>
<translation>各列之间相关</translation>
</message>
<message>
<source>they are not bell-shaped</source>
<translation>分布不是钟形</translation>
</message>
<message>
<source>training</source>
<translation>训练</translation>
</message>
<message>
<source>try every panel, reader, export and language</source>
<translation>试用每个面板、读取器、导出方式和语言</translation>
</message>
<message>
<source>validation</source>
<translation>验证</translation>
</message>
<message>
<source>what to do with rows that have gaps</source>
<translation>如何处理有缺失的行</translation>
</message>
<message>
<source>with a project, start from what this view shows</source>
<translation>对项目文件，以此视图所显示的内容为起点</translation>
</message>
<message>
<source>write a report for each project</source>
<translation>为每个项目生成报告</translation>
</message>
<message>
<source>write its tables here, as CSV</source>
<translation>把各数值表以 CSV 写到这里</translation>
</message>
<message>
<source>write one mark sheet for many projects</source>
<translation>为多个项目生成一份成绩单</translation>
</message>
<message>
<source>wrong</source>
<translation>错误</translation>
</message>
<message>
<source>{a} and {b} keep {share:.1%} of the variance.</source>
<translation>{a} 和 {b} 保留了 {share:.1%} 的方差。</translation>
</message>
<message>
<source>{a} keeps {share:.1%} of the variance.</source>
<translation>{a} 保留了 {share:.1%} 的方差。</translation>
</message>
<message>
<source>{data} has no column “{name}”. Its columns are {names}.</source>
<translation>{data} 没有“{name}”列。它的列有：{names}。</translation>
</message>
<message>
<source>{data} lacks {n:this feature|these features}: {names}.</source>
<translation>{data} 缺少以下特征：{names}。</translation>
</message>
<message>
<source>{faults}; and {n} more</source>
<translation>{faults}；另有 {n} 项</translation>
</message>
<message>
<source>{file} has no column that the data lack.</source>
<translation>{file} 中没有当前数据所缺的列。</translation>
</message>
<message>
<source>{file} has rows that differ but share their {name}: {names}. Keep one row for each, and join it again.</source>
<translation>{file} 中有些行的 {name} 相同而内容不同：{names}。请各保留一行后重新合并。</translation>
</message>
<message>
<source>{first}, {second}</source>
<translation>{first}，{second}</translation>
</message>
<message>
<source>{fold} + {merge} ({n:,})</source>
<translation>{fold} + {merge}（{n:,}）</translation>
</message>
<message>
<source>{fold} is still forming.</source>
<translation>{fold} 仍在形成中。</translation>
</message>
<message>
<source>{fold} keeps {kept:.0%} of each row's {k} nearest {k:neighbour|neighbours} and loses {lost:.0%}; chance would keep {chance:.2%}.</source>
<translation>{fold}：每个样本的 {k} 个最近邻保留了 {kept:.0%}，丢失了 {lost:.0%}；随机摆放可保留 {chance:.2%}。</translation>
</message>
<message>
<source>{group}: {traits}.</source>
<translation>{group}：{traits}。</translation>
</message>
<message>
<source>{k} {k:cluster|clusters} of {least:,} to {most:,} rows leave a sum of squared errors of {sse:.6g}.</source>
<translation>{k} 个聚类（各含 {least:,} 到 {most:,} 行）的误差平方和为 {sse:.6g}。</translation>
</message>
<message>
<source>{measure} for {target} from {rows:,} rows: {model} gets {before:.1%} before the fold, and {after:.1%} after a fold to {n}; guessing gets {baseline:.1%}.</source>
<translation>用 {rows:,} 个样本预测 {target} 的{measure}：{model} 折叠前为 {before:.1%}，折叠到 {n} 维后为 {after:.1%}；猜测为 {baseline:.1%}。</translation>
</message>
<message>
<source>{measure} for {target}: {value} {where} (95% interval {low} to {high}); guessing gets {baseline}.</source>
<translation>预测 {target} 的{measure}：{value}（{where}；95% 置信区间 {low} 至 {high}）；猜测为 {baseline}。</translation>
</message>
<message>
<source>{measure} in validation</source>
<translation>交叉验证的{measure}</translation>
</message>
<message>
<source>{measure} lost when shuffled</source>
<translation>置换后{measure}的下降</translation>
</message>
<message>
<source>{method} ({settings})</source>
<translation>{method}（{settings}）</translation>
</message>
<message>
<source>{model} after a fold</source>
<translation>折叠后的 {model}</translation>
</message>
<message>
<source>{model} failed: {why}</source>
<translation>{model} 失败：{why}</translation>
</message>
<message>
<source>{model}: {after:,} numbers in place of {before:,}.</source>
<translation>{model}：用 {after:,} 个数字代替 {before:,} 个。</translation>
</message>
<message>
<source>{n:,} columns</source>
<translation>{n:,} 列</translation>
</message>
<message>
<source>{n:,} found</source>
<translation>找到 {n:,} 列</translation>
</message>
<message>
<source>{n:,} generated {n:row equals|rows equal} a training row by chance, as the columns are coarse.</source>
<translation>由于各列取值较粗，有 {n:,} 个生成的行碰巧与训练行相同。</translation>
</message>
<message>
<source>{n:,} infinite {n:value|values} treated as gaps.</source>
<translation>{n:,} 个无穷值已视为缺失。</translation>
</message>
<message>
<source>{n:,} of the rows that were left out could not be found again.</source>
<translation>已排除的行中有 {n:,} 行无法再找到。</translation>
</message>
<message>
<source>{n:,} of the test rows that you chose could not be found again.</source>
<translation>您选定的测试行中有 {n:,} 行找不到了。</translation>
</message>
<message>
<source>{n:,} of {all:,} prototypes</source>
<translation>{all:,} 个原型中的 {n:,} 个</translation>
</message>
<message>
<source>{n:,} of {rows:,} rows</source>
<translation>{rows:,} 行中的 {n:,} 行</translation>
</message>
<message>
<source>{n:,} of {rows:,} rows are drawn.</source>
<translation>画出了 {rows:,} 行中的 {n:,} 行。</translation>
</message>
<message>
<source>{n:,} of {rows:,} rows score above {threshold:.3g}: {lone:,} alone and {island:,} in small islands. The strangest is row {name}.</source>
<translation>{rows:,} 行中有 {n:,} 行的得分高于 {threshold:.3g}：{lone:,} 行是孤点，{island:,} 行位于孤岛。最异常的是行 {name}。</translation>
</message>
<message>
<source>{n:,} of {rows:,} training rows are support vectors.</source>
<translation>{rows:,} 个训练行中有 {n:,} 个是支持向量。</translation>
</message>
<message>
<source>{n:,} of {total:,} {total:column|columns} {n:differs|differ} by {by} (q &lt; 0.05): {names}.</source>
<translation>按 {by} 分组，{total:,} 列中有 {n:,} 列差异显著（q &lt; 0.05）：{names}。</translation>
</message>
<message>
<source>{n:,} prototypes in {size} {size:component|components} store {numbers:,} numbers, with the fold; the training rows hold {whole:,}.</source>
<translation>{size} 维中的 {n:,} 个原型连同折叠共存储 {numbers:,} 个数字；训练行共有 {whole:,} 个。</translation>
</message>
<message>
<source>{n:,} random rows are used.</source>
<translation>使用了随机的 {n:,} 行。</translation>
</message>
<message>
<source>{n:,} rows are copies of others, and stay with them in splits.</source>
<translation>有 {n:,} 行与其他行重复，划分时不拆开。</translation>
</message>
<message>
<source>{n:,} rows, merged at height {height:.3g}</source>
<translation>{n:,} 行，合并高度 {height:.3g}</translation>
</message>
<message>
<source>{n:,} test rows are copies of training rows, and do not count.</source>
<translation>有 {n:,} 个测试样本与训练样本重复，不计入得分。</translation>
</message>
<message>
<source>{n:,} test {n:row shares its|rows share their} {name} with training rows, and {n:does|do} not count.</source>
<translation>有 {n:,} 个测试样本与训练样本的 {name} 相同，不计入得分。</translation>
</message>
<message>
<source>{n:,} test {n:row takes|rows take} no part.</source>
<translation>{n:,} 个测试行不参与比较。</translation>
</message>
<message>
<source>{n:,} training rows set aside for validation.</source>
<translation>留出 {n:,} 个训练行用于验证。</translation>
</message>
<message>
<source>{n:,} {n:cell|cells} of {names} will be {n:a gap|gaps}.</source>
<translation>{n:,} 个单元格将变为缺失。涉及的列：{names}。</translation>
</message>
<message>
<source>{n:,} {n:class|classes}: {names}.</source>
<translation>{n:,} 个类别：{names}。</translation>
</message>
<message>
<source>{n:,} {n:column|columns} not used: {names}.</source>
<translation>有 {n:,} 列未使用：{names}。</translation>
</message>
<message>
<source>{n:,} {n:feature|features}</source>
<translation>{n:,} 个特征</translation>
</message>
<message>
<source>{n:,} {n:gap does|gaps do} not count as values.</source>
<translation>{n:,} 个缺失值不计为观测值。</translation>
</message>
<message>
<source>{n:,} {n:gap|gaps}</source>
<translation>{n:,} 个缺失值</translation>
</message>
<message>
<source>{n:,} {n:is|are} unlike all the training rows, so the model is no guide there.</source>
<translation>其中 {n:,} 个与所有训练样本都不像，模型对它们的预测不可信。</translation>
</message>
<message>
<source>{n:,} {n:mistake|mistakes}</source>
<translation>{n:,} 个错误</translation>
</message>
<message>
<source>{n:,} {n:outlier is|outliers are} not fitted on, but still scored.</source>
<translation>{n:,} 个异常值不参与拟合，但仍计入得分。</translation>
</message>
<message>
<source>{n:,} {n:picture|pictures} resized to {w} × {h}.</source>
<translation>{n:,} 张图片已缩放为 {w} × {h}。</translation>
</message>
<message>
<source>{n:,} {n:point|points}. Choose a class, then click or drag. Every panel works on these rows.</source>
<translation>共 {n:,} 个点。选择类别后点击或拖动。所有面板都会使用这些行。</translation>
</message>
<message>
<source>{n:,} {n:row ends|rows end} early, the first at row {row:,}; the missing cells became gaps.</source>
<translation>有 {n:,} 行提前结束，最早的是第 {row:,} 行；缺少的单元格已记为缺失。</translation>
</message>
<message>
<source>{n:,} {n:row has|rows have} gaps or unknown values; see the remarks.</source>
<translation>{n:,} 个样本有缺失值或未见过的取值，见备注。</translation>
</message>
<message>
<source>{n:,} {n:row is|rows are} hidden or filtered out in the sheet, but read with the others. To use only the rows in sight, copy them and paste them here.</source>
<translation>工作表中有 {n:,} 行被隐藏或筛选掉，但已一并读入。若只想使用可见的行，请复制后粘贴到这里。</translation>
</message>
<message>
<source>{n:,} {n:row is|rows are} in no group.</source>
<translation>{n:,} 行不属于任何组。</translation>
</message>
<message>
<source>{n:,} {n:row|rows}</source>
<translation>{n:,} 行</translation>
</message>
<message>
<source>{n:,} {n:row|rows} found no match: {names}.</source>
<translation>{n:,} 行没有匹配：{names}。</translation>
</message>
<message>
<source>{n:,} {n:row|rows} held out for testing.</source>
<translation>留出 {n:,} 行用于测试。</translation>
</message>
<message>
<source>{n:,} {n:row|rows} left out by choice.</source>
<translation>已手动排除 {n:,} 行。</translation>
</message>
<message>
<source>{n:,} {n:row|rows} with gaps left out.</source>
<translation>已排除 {n:,} 个有缺失的行。</translation>
</message>
<message>
<source>{n:,} {n:row|rows} with no target value left out.</source>
<translation>已排除 {n:,} 个没有目标值的行。</translation>
</message>
<message>
<source>{names} and {last}</source>
<translation>{names} 和 {last}</translation>
</message>
<message>
<source>{names} and {n:,} more</source>
<translation>{names}，另有 {n:,} 个</translation>
</message>
<message>
<source>{names} is blank throughout the class {name}. Does a blank mean that nothing was found?</source>
<translation>{names} 在类别 {name} 中全是空白。空白表示未检出吗？</translation>
</message>
<message>
<source>{names} mixes units ({example}), so it was read as text.</source>
<translation>{names} 混用了不同单位（{example}），因此按文本读取。</translation>
</message>
<message>
<source>{name}</source>
<translation>{name}</translation>
</message>
<message>
<source>{name} (scaled)</source>
<translation>{name}（已缩放）</translation>
</message>
<message>
<source>{name} already exists. Replace it?</source>
<translation>{name} 已存在。要替换吗？</translation>
</message>
<message>
<source>{name} cannot be replaced. It may be open in another program, such as Excel: close it there, or choose another name.</source>
<translation>无法替换 {name}。它可能正在 Excel 等其他程序中打开：请先在那里关闭它，或换一个名称。</translation>
</message>
<message>
<source>{name} could not be joined again, so its columns were kept as before. {why}</source>
<translation>无法重新合并 {name}，其各列保持原样。{why}</translation>
</message>
<message>
<source>{name} could not be read again, so its {n:,} test {n:row was|rows were} kept as before.</source>
<translation>无法重新读取 {name}，其中的 {n:,} 个测试行按原样保留。</translation>
</message>
<message>
<source>{name} does not part the training rows into groups. Compare another.</source>
<translation>{name} 没有把训练行分成多个组。请另选比较对象。</translation>
</message>
<message>
<source>{name} has {n:,} groups. Compare at most {most}.</source>
<translation>{name} 有 {n:,} 个组，最多只能比较 {most} 个。</translation>
</message>
<message>
<source>{name} holds amounts, not groups. Compare a category, clusters or a selection; or see which columns predict it, with PLS.</source>
<translation>{name} 是数值，不是分组。请比较类别列、聚类或选中的行；或用 PLS 查看哪些列能预测它。</translation>
</message>
<message>
<source>{name} holds numbers, so “{text}” cannot be its code for gaps.</source>
<translation>{name} 是数值列，“{text}”不能作为它的缺失值代码。</translation>
</message>
<message>
<source>{name} holds the answers of {student}. Replace it?</source>
<translation>{name} 中存有 {student} 的答案。要替换吗？</translation>
</message>
<message>
<source>{name} is a file that this work reads, so it is not replaced. Choose another name.</source>
<translation>{name} 是当前工作的输入文件，不能替换。请换一个名称。</translation>
</message>
<message>
<source>{name} is a folder or a device. Choose another name.</source>
<translation>{name} 是文件夹或设备。请换一个名称。</translation>
</message>
<message>
<source>{name} is a foldgui project, so it is not replaced. Choose another name.</source>
<translation>{name} 是 foldgui 项目，不能替换。请换一个名称。</translation>
</message>
<message>
<source>{name} is damaged, or is not a foldgui project.</source>
<translation>{name} 已损坏，或不是 foldgui 项目。</translation>
</message>
<message>
<source>{name} is not a column of classes. Choose another name.</source>
<translation>{name} 不是类别列。请换一个名称。</translation>
</message>
<message>
<source>{name} is not a foldgui project.</source>
<translation>{name} 不是 foldgui 项目。</translation>
</message>
<message>
<source>{name} is now the target.</source>
<translation>{name} 已设为目标。</translation>
</message>
<message>
<source>{name} is read-only. Choose another name.</source>
<translation>{name} 是只读文件。请换一个名称。</translation>
</message>
<message>
<source>{name} lowered to {most:,}, the most that these data allow.</source>
<translation>{name} 已降为 {most:,}，这是这份数据允许的最大值。</translation>
</message>
<message>
<source>{name} matters most: shuffled, it lowers the {measure} for {target} by {value} (95% interval {low} to {high}).</source>
<translation>{name} 最重要：置换它之后，{target} 的{measure}下降 {value}（95% 置信区间 {low} 至 {high}）。</translation>
</message>
<message>
<source>{name} no longer gives {names}.</source>
<translation>{name} 不再提供 {names}。</translation>
</message>
<message>
<source>{name} stores {n:,} numbers: {validation:.2%} in validation, {test:.2%} on the test rows.</source>
<translation>{name} 存储 {n:,} 个数字：验证为 {validation:.2%}，测试为 {test:.2%}。</translation>
</message>
<message>
<source>{name} was changed by another window or program since it was opened here. Replace those changes?</source>
<translation>{name} 在此处打开后，已被其他窗口或程序修改。要覆盖那些修改吗？</translation>
</message>
<message>
<source>{name}: {note}</source>
<translation>{name}：{note}</translation>
</message>
<message>
<source>{n} components keep {share:.1%} of the variance.</source>
<translation>{n} 个主成分保留了 {share:.1%} 的方差。</translation>
</message>
<message>
<source>{n} of {count} questions right.</source>
<translation>{count} 道题中答对 {n} 道。</translation>
</message>
<message>
<source>{n} {n:answer was|answers were} never marked; see the report.</source>
<translation>有 {n} 个答案未经批改，请查看报告。</translation>
</message>
<message>
<source>{n} {n:cluster is|clusters are} empty: too few distinct rows.</source>
<translation>有 {n} 个聚类是空的：互不相同的行太少。</translation>
</message>
<message>
<source>{n} {n:component|components}</source>
<translation>{n} 个成分</translation>
</message>
<message>
<source>{n} {n:step|steps}…</source>
<translation>{n} 个步骤…</translation>
</message>
<message>
<source>{part}, balanced</source>
<translation>{part}（平衡）</translation>
</message>
<message>
<source>{path} cannot be read. It may be open in another program, or you may lack the permission.</source>
<translation>无法读取 {path}。它可能正在其他程序中打开，或者你没有权限。</translation>
</message>
<message>
<source>{path} cannot be read: {why}.</source>
<translation>无法读取 {path}：{why}。</translation>
</message>
<message>
<source>{path} cannot be written: {why}.</source>
<translation>无法写入 {path}：{why}。</translation>
</message>
<message>
<source>{rows:,} rows and {columns:,} columns.</source>
<translation>{rows:,} 行，{columns:,} 列。</translation>
</message>
<message>
<source>{start} → {end}: {share:.0%} of the way</source>
<translation>{start} → {end}：已移动 {share:.0%}</translation>
</message>
<message>
<source>{target} is predicted for {n:,} {n:row|rows}.</source>
<translation>已为 {n:,} 个样本预测 {target}。</translation>
</message>
<message>
<source>{text}</source>
<translation>{text}</translation>
</message>
<message>
<source>{why}. See {command} --help.</source>
<translation>{why}。参见 {command} --help。</translation>
</message>
<message>
<source>Σe at order {n}</source>
<translation>第 {n} 阶的 Σe</translation>
</message>
<message>
<source>Σe² at order {n}</source>
<translation>第 {n} 阶的 Σe²</translation>
</message>
<message>
<source>“ND” means not detected</source>
<translation>“ND”表示未检出</translation>
</message>
<message>
<source>“{name}” holds a table in each row. Flatten it with Weka's filter MultiInstanceToPropositional.</source>
<translation>“{name}”的每一行都含有一张表。请先用 Weka 的 MultiInstanceToPropositional 过滤器将其展开。</translation>
</message>
<message>
<source>“{name}” is a new class.</source>
<translation>“{name}”是一个新类别。</translation>
</message>
<message>
<source>“{name}” is not one of {names}.</source>
<translation>“{name}”不在 {names} 之中。</translation>
</message>
<message>
<source>“{name}” marks {n:,} {n:row|rows} to predict, and is no class.</source>
<translation>“{name}”表示 {n:,} 个待预测的行，不是一个类别。</translation>
</message>
<message>
<source>“{text}” is not a number, and {name} holds numbers. For a gap, leave the cell empty.</source>
<translation>“{text}”不是数值，而 {name} 是数值列。若要表示缺失，请将单元格留空。</translation>
</message>
</context>
</TS>
